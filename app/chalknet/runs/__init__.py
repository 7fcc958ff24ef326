"""Training as users ask for it: single calls, runs with their timelines and commands, and sweeps."""
