"""What a worked solution starts from, in words: the network, its training and the notation."""

from chalknet.messages import Language, say
from chalknet.teach.formulas.markup import derivative, letter, row
from chalknet.teach.formulas.numbers import in_full
from chalknet.teach.handouts.document import Maths, Paragraph, Text, listed, phrase
from chalknet.teach.handouts.subject import Subject, legible
from chalknet.teach.handouts.typeset import equation

_NAMED = 12  # parameters or samples; more are counted


def _setting(name: str, value: float, sub: object = "") -> Maths:
    return Maths(equation(letter(name, sub), in_full(value)))


def _network(subject: Subject) -> Text:
    network, language = subject.update.network, subject.language
    if not network.recurrent:
        sizes = "–".join(map(str, (network.inputs, *(column.size for column in network.columns))))
        biases = [] if network.bias == "trained" else [phrase(language, f"given.bias_{network.bias}")]
        return listed([phrase(language, "given.layered", sizes=sizes), *biases])
    column = network.columns[0]
    counts = {"N": network.input_width, "M": column.size, "T": column.blocks[0].rows, "L": network.outputs}
    counts["K"] = len(network.columns)
    sizes_given = phrase(language, "given.recurrent", **{name: _setting(name, n) for name, n in counts.items()})
    by_tick = [key for key in ("inputs_by_tick", "targets_by_tick") if getattr(network, key)]
    return listed([sizes_given, *(phrase(language, f"given.{key}") for key in by_tick)])


def _wiring(subject: Subject) -> Text:
    update, texts = subject.update, []
    for key, parameters in (("absent", update.network.absent), ("frozen", update.network.frozen)):
        if len(parameters) > _NAMED:
            texts.append(phrase(subject.language, f"given.many_{key}", count=len(parameters)))
        elif parameters:
            named: list[Text] = [[Maths(update.symbols.parameter(p))] for p in sorted(parameters)]
            texts.append([*phrase(subject.language, f"given.{key}"), *listed(named, ", ")])
    return listed(texts)


def _activations(subject: Subject) -> Text:
    language, columns = subject.language, subject.update.network.columns
    texts: list[Text] = [[say(language, f"activation.{column.activation}")] for column in columns]
    for text, column in zip(texts, columns, strict=True):
        if column.slope != 1:
            slope = _setting(subject.update.symbols.letters["slope"], column.slope)
            text += phrase(language, "given.slope", slope=slope)
    if all(text == texts[0] for text in texts):
        return texts[0]
    return listed([[*phrase(language, "given.in_layer", column=c), *text] for c, text in enumerate(texts, 1)])


def _training(subject: Subject) -> Text:
    rule, language = subject.update.rule, subject.language
    method = say(language, f"optimizer.{rule.optimiser}")
    if not subject.update.network.backpropagates:
        method = say(language, f"rule.{subject.update.network.learning}")
    texts = [phrase(language, "given.method", method=method, rate=_setting("η", rule.rate))]
    if rule.momentum:
        texts.append(phrase(language, "given.momentum", momentum=_setting("μ", rule.momentum)))
    for order, penalty in ((1, rule.l1), (2, rule.l2)):
        if penalty:
            texts.append(phrase(language, "given.penalty", order=order, penalty=_setting("λ", penalty, order)))
    return listed(texts)


def _step(subject: Subject) -> Text:
    update = subject.update
    batch_key = "batch_mean" if update.rule.mean else "batch_sum"
    key = "one_sample" if update.batch == 1 else batch_key
    samples = ", ".join(str(subject.sample_number(slot)) for slot in range(min(update.batch, _NAMED)))
    if update.batch > _NAMED:
        samples += f", … ({update.batch})"
    return phrase(subject.language, f"given.{key}", number=update.trace.before.updates + 1, samples=samples)


def notation(subject: Subject, has_deltas: bool, has_step: bool) -> Text:
    update, language = subject.update, subject.language
    book, network = update.notation, update.network
    letters = {name: Maths(letter(str(each))) for name, each in update.symbols.letters.items()}
    pair = "ij" if book.indices == "to_from" else "ji"
    w, v = (Maths(row(letter(name), ("sub", letter(pair)))) for name in "wv")
    i, j, k = (Maths(letter(name)) for name in "ijk")
    sign = "" if book.delta == "plus" else "−"
    delta = equation(letter("δ"), row(sign, derivative(letter("E"), letters["sum"].markup)))
    texts = [
        phrase(language, "notation.letters", **letters),
        phrase(language, "notation.lateral" if network.recurrent else "notation.weight", w=w, v=v, i=i, j=j, k=k),
    ]
    if network.bias != "none":
        bias = "constant" if book.bias == "weight" else book.bias
        texts.append(phrase(language, f"notation.{bias}", **letters))
    if not network.recurrent and len(network.columns) > 1:
        texts.append(phrase(language, "notation.layer"))
    if has_deltas:
        texts.append([Maths(delta)])
    if has_step:
        texts.append(phrase(language, "notation.prime"))
    return listed(texts)


def facts(subject: Subject) -> dict[str, Text]:
    update, language = subject.update, subject.language
    found = {"network": _network(subject), "activation": _activations(subject)}
    if (decay := update.decay) and decay.constant:
        law = phrase(language, f"given.{decay.law}", constant=_setting("β", decay.constant))
        found["decay"] = listed([law, phrase(language, f"given.on_{decay.on}", alpha=Maths(letter("α")))])
    if update.network.held:
        found["wiring"] = _wiring(subject)
    if update.network.backpropagates:
        found["loss"] = [say(language, f"loss.{update.rule.loss}")]
    if update.network.learns:
        found |= {"training": _training(subject), "step": _step(subject)}
    found["notation"] = notation(subject, update.network.backpropagates, update.network.learns)
    return found


def named(found: dict[str, Text], language: Language) -> list[tuple[str, Text]]:
    return [(say(language, f"handout.fact.{key}"), text) for key, text in found.items()]


def legend(subject: Subject) -> list[Paragraph]:
    """What the data's columns are called, and whether the table shows them scaled."""
    data, symbols = subject.data, subject.update.symbols
    pairs = [(symbols.output(j), name) for j, name in enumerate(data.input_names)]
    pairs += [(symbols.target(m), name) for m, name in enumerate(data.output_names)]
    names: list[Text] = [[Maths(symbol), f"\xa0— {legible(name)}"] for symbol, name in pairs if legible(name)]
    text: Text = [*phrase(subject.language, "given.columns"), *listed(names), ". "] if names else []
    if any(variable.mean or variable.scale != 1 for variable in (*data.encoding.inputs, *data.encoding.targets)):
        text += phrase(subject.language, "given.scaled")
    return [Paragraph(text)] if text else []
