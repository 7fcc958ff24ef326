"""A student with a calculator, written from the textbook's formulas. It uses neither the trees nor the kernel."""

import math
from decimal import ROUND_HALF_UP, Decimal


def half_up(value, digits):
    return float(Decimal(f"{value:.12f}").quantize(Decimal(10) ** -digits, ROUND_HALF_UP))


class Student:
    """`habit` is when they round: only the `answers`; each named `step`; or all `products` too, in either order."""

    def __init__(self, network, loss, rate, notation, digits, habit="steps", slip=None):
        self.network, self.loss, self.rate, self.digits = network, loss, rate, digits
        self.habit, self.slip = habit, slip
        self.flip = -1 if notation["delta"] == "minus" else 1
        self.threshold = -1 if notation["bias"] == "threshold" else 1

    def step(self, value):
        return value if self.habit == "answers" else half_up(value, self.digits + (self.habit == "spare_digit"))

    def small(self, value):
        return self.step(value) if self.habit.startswith("products") else value

    def times(self, *factors):
        result, *others = reversed(factors) if self.habit == "products_reversed" else factors
        for factor in others:
            result = self.small(result * factor)
        return result

    def activate(self, layer, sums):
        zs = [self.times(layer["slope"], s) for s in sums]
        if layer["activation"] == "softmax":
            powers = [self.small(math.exp(z)) for z in zs]
            return [self.step(power / sum(powers)) for power in powers]
        f = {
            "sigmoid": lambda z: 1 / (1 + self.small(math.exp(-z))),
            "tanh": math.tanh,
            "bipolar": lambda z: 2 / (1 + self.small(math.exp(-z))) - 1,
            "rational": lambda z: z / (1 + abs(z)),
            "relu": lambda z: max(z, 0),
            "leaky_relu": lambda z: z if z > 0 else z / 100,
            "softplus": lambda z: math.log(1 + self.small(math.exp(z))),
            "linear": lambda z: z,
        }[layer["activation"]]
        return [self.step(f(z)) for z in zs]

    def derivative(self, layer, y):
        factors = {
            "sigmoid": [y, 1 - y],
            "tanh": [1 - self.times(y, y)],
            "bipolar": [0.5, 1 - self.times(y, y)],
            "rational": [self.times(1 - abs(y), 1 - abs(y))],
            "relu": [float(y > 0)],
            "leaky_relu": [1 if y > 0 else 0.01],
            "softplus": [1 - self.small(math.exp(-y))],
            "linear": [],
        }[layer["activation"]]
        return [] if self.slip == "no_derivative" else [layer["slope"], *factors]

    def output_deltas(self, layer, ys, targets):
        misses = [(d - y if self.slip == "sign" else y - d) for y, d in zip(ys, targets, strict=False)]
        scale = {"sse": 2, "mse": self.small(2 / len(targets))}.get(self.loss, 1)
        if self.loss.endswith("cross_entropy"):
            return [self.step(self.times(layer["slope"], miss)) for miss in misses]
        if layer["activation"] == "softmax":
            shared = sum(self.times(y, miss) for y, miss in zip(ys, misses, strict=True))
            factors = [
                [miss] if self.slip == "no_derivative" else [layer["slope"], y, miss - shared]
                for y, miss in zip(ys, misses, strict=True)
            ]
        else:
            factors = [[*self.derivative(layer, y), miss] for y, miss in zip(ys, misses, strict=False)]
        return [self.step(self.times(scale, *each)) for each in factors]

    def dot(self, weights, values):
        return sum(self.times(w, value) for w, value in zip(weights, values, strict=True))

    def moved(self, old, terms):
        """`terms` are the factors of each tick's share of the gradient."""
        rate = 1 if self.slip == "no_rate" else self.rate
        terms = terms[:-2] + terms[-1:] if self.slip == "missing_tick" else terms
        if len(terms) == 1 or self.habit == "products_reversed":
            return old - self.step(sum(self.times(rate, *term) for term in terms))
        return old - self.step(rate * self.step(sum(self.step(self.times(*term)) for term in terms)))

    def layered(self, x, targets):
        layers, ys = self.network["layers"], [x]
        for layer in layers:
            biases = layer["biases"] if layer.get("biases") and self.slip != "no_bias" else [0] * layer["size"]
            sums = [self.step(self.dot(row, ys[-1]) + b) for row, b in zip(layer["weights"], biases, strict=True)]
            ys.append(self.activate(layer, sums))
        deltas, weights, biases = [self.output_deltas(layers[-1], ys[-1], targets)], [], []
        for n, layer in reversed(list(enumerate(layers))):
            new = [
                [self.moved(w, [(delta, y)]) for w, y in zip(row, ys[n], strict=True)]
                for row, delta in zip(layer["weights"], deltas[0], strict=True)
            ]
            weights = [w for row in new for w in row] + weights
            if self.network["bias"] == "trained":
                biases = [
                    self.moved(b, [(delta,)]) for b, delta in zip(layer["biases"], deltas[0], strict=True)
                ] + biases
            if n:
                columns = zip(*(new if self.slip == "updated_weights" else layer["weights"]), strict=True)
                sent = [self.dot(column, deltas[0]) for column in columns]
                pairs = zip(ys[n], sent, strict=True)
                deltas.insert(0, [self.step(self.times(*self.derivative(layers[n - 1], y), s)) for y, s in pairs])
        return ys[1:], deltas, weights, biases

    def recurrent(self, x, targets):
        net, decay = self.network, self.network["decay"]
        w, v, size, ticks = net["weights"], net["lateral"], net["neurons"], range(net["ticks"])
        fades = [decay["constant"] * k for k in ticks]
        alpha = [self.step(math.exp(-fade) if decay["law"] == "exponential" else 1 / (1 + fade)) for fade in fades]
        held, passed = (alpha if decay["on"] == on else [1] * len(alpha) for on in ("input", "lateral"))
        ys = [[0] * size]
        for k in ticks:
            sums = [
                (self.times(held[k], self.dot(w[m], x)) if m < len(w) else 0)
                + self.times(passed[k], self.dot(v[m], ys[k]))
                + (0 if self.slip == "no_bias" else net["biases"][m])
                for m in range(size)
            ]
            ys.append(self.activate(net, map(self.step, sums)))
        deltas = [self.output_deltas(net, ys[-1], targets) + [0] * (size - len(targets))]
        for k in reversed(ticks[1:]):
            pairs = zip(ys[k], [self.dot(column, deltas[0]) for column in zip(*v, strict=True)], strict=True)
            deltas.insert(0, [self.step(self.times(*self.derivative(net, y), passed[k], s)) for y, s in pairs])
        weights = [
            self.moved(old, [(deltas[k][m], gain[k], sources[k][j]) for k in ticks])
            for matrix, gain, sources in ((w, held, [x] * len(ticks)), (v, passed, ys))
            for m, row in enumerate(matrix)
            for j, old in enumerate(row)
        ]
        biases = [self.moved(b, [(deltas[k][m],) for k in ticks]) for m, b in enumerate(net["biases"])]
        return ys[1:], [*deltas[:-1], deltas[-1][: len(targets)]], weights, biases

    def solve(self, x, targets):
        """What they write down, by the names of the boxes."""
        ys, deltas, weights, biases = getattr(self, self.network["kind"])(x, targets)
        first = len(x) + self.network.get("neurons", 0)
        answers = {f"output:{first + n}": y for n, y in enumerate(y for column in ys for y in column)}
        answers |= {f"delta:{first + n}": self.flip * d for n, d in enumerate(d for column in deltas for d in column)}
        answers |= {f"new:{p}": w for p, w in enumerate([*weights, *(self.threshold * b for b in biases)])}
        return {name: half_up(value, self.digits) for name, value in answers.items()}
