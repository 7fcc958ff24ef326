"""Why a delta or a gradient is what it is: its chain rule, its neuron's gates, and a nudge that tests it."""
