"""The vectors and matrices of one update, named as the reader's book names them."""

from collections.abc import Callable
from dataclasses import replace

from chalknet.core.network import Block, Tensor
from chalknet.teach.formulas.backward import activation_slope
from chalknet.teach.formulas.expression import Leaf, evaluate
from chalknet.teach.formulas.forward import NOTHING
from chalknet.teach.formulas.markup import Markup, letter, row
from chalknet.teach.formulas.quantities import Sample, Update
from chalknet.teach.matrices.algebra import Array


def transpose(symbol: Markup) -> Markup:
    """A symbol with indices takes brackets, so that T does not run into them."""
    return row(symbol if symbol[0] == "i" or symbol[1] == "[" else row("(", symbol, ")"), ("sup", "T"))


def of_column(update: Update, name: str, column: int, prime: bool = False, sub: object = "") -> Markup:
    network = update.network
    if network.recurrent:
        return row(letter(name, sub, prime=prime), f"({column + 1})")
    return letter(name, sub, f"({column + 1})" if len(network.columns) > 1 else "", prime)


def vector(symbol: Markup, size: int, leaf: Callable[[int], Leaf]) -> Array:
    return Array(symbol, (size, 1), lambda i, _: leaf(i))


def _by_neuron(sample: Sample, column: int, name: str, leaf: Callable[[int], Leaf]) -> Array:
    first, size, *_ = sample.update.network.columns[column]
    return vector(of_column(sample.update, name, column, sample.after), size, lambda i: leaf(first + i))


def sums(sample: Sample, column: int) -> Array:
    return _by_neuron(sample, column, sample.update.symbols.letters["sum"], sample.sum)


def outputs(sample: Sample, column: int) -> Array:
    return _by_neuron(sample, column, sample.update.symbols.letters["output"], sample.output)


def deltas(sample: Sample, column: int) -> Array:
    return _by_neuron(sample, column, "δ", sample.delta)


def slopes(sample: Sample, column: int) -> Array:
    """f′(s)."""

    def slope(unit: int) -> Leaf:
        formula = activation_slope(sample, unit)
        return Leaf(evaluate(formula) if formula else 1.0, place=f"s{unit}")

    symbol = row(letter("f", prime=True), "(", sums(sample, column).symbol, ")")
    return replace(_by_neuron(sample, column, "f", slope), symbol=symbol)


def targets(sample: Sample, column: int) -> Array:
    update, name = sample.update, sample.update.symbols.letters["target"]
    symbol = of_column(update, name, column) if update.network.targets_by_tick else letter(name)
    first = update.network.columns[column].first_target
    return vector(symbol, update.network.outputs, lambda m: sample.target(first + m))


def source_symbol(sample: Sample, column: int, block: Block, sub: object = "") -> Markup:
    update = sample.update
    if not block.of_inputs:
        return of_column(update, update.symbols.letters["output"], column - 1, sample.after, sub)
    return of_column(update, "x", column, sub=sub) if update.network.inputs_by_tick else letter("x", sub)


def sources(sample: Sample, column: int, block: Block) -> Array:
    """What a block's weights multiply: the input, or the outputs of the column before."""
    return vector(source_symbol(sample, column, block), block.width, lambda j: sample.output(block.source + j))


def tensor_symbol(update: Update, tensor: Tensor, prime: bool = False) -> Markup:
    layer = f"({tensor.layer + 1})" if tensor.layer is not None and len(update.network.columns) > 1 else ""
    if tensor.name != "biases":
        return letter("V" if tensor.name == "lateral" else "W", "", layer, prime)
    return letter(update.symbols.letters["bias"], "−" if update.notation.bias == "weight" else "", layer, prime)


def is_turned(update: Update, tensor: Tensor) -> bool:
    """Whether the book writes this matrix with a row for each sender."""
    return update.notation.indices == "from_to" and tensor.name != "biases"


def parameter_at(update: Update, tensor: Tensor, i: int, j: int) -> int:
    """The parameter in row i and column j of the tensor as it is written."""
    to, source = (j, i) if is_turned(update, tensor) else (i, j)
    return tensor.first + to * (*tensor.shape, 1)[1] + source


def by_parameter(update: Update, tensor: Tensor, symbol: Markup, leaf: Callable[[int], Leaf]) -> Array:
    """A number for each of the tensor's parameters, laid out as the book writes it. A missing link has a bare 0."""

    def entry(i: int, j: int) -> Leaf:
        p = parameter_at(update, tensor, i, j)
        return NOTHING if p in update.network.absent else leaf(p)

    rows, width, *_ = *tensor.shape, 1
    return Array(symbol, (width, rows) if is_turned(update, tensor) else (rows, width), entry)


def parameters(update: Update, tensor: Tensor, after: bool = False) -> Array:
    return by_parameter(update, tensor, tensor_symbol(update, tensor, after), lambda p: update.weight(p, after))


def towards(sample: Sample, block: Block, backward: bool = False) -> Array:
    """A block's matrix, turned to carry signals forward or deltas back."""
    tensor = sample.update.network.tensor_at(block.weights)[0]
    written = parameters(sample.update, tensor, sample.after)
    return written if is_turned(sample.update, tensor) == backward else written.transposed(transpose(written.symbol))


def padded(array: Array, rows: int) -> Array:
    """With rows of zeros for the neurons that it leaves out."""
    return Array(array.symbol, (rows, array.shape[1]), lambda i, j: array.leaf(i, j) if i < array.shape[0] else NOTHING)
