"""Markup and users' text as LaTeX that pdflatex sets with its standard fonts."""

import re
import unicodedata

from chalknet.messages import Language
from chalknet.teach.formulas.markup import Markup
from chalknet.teach.handouts.typeset import pieces

_NAMES = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho varsigma sigma tau upsilon "
    "varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega "
    "partial cdot dots infty approx times le ge ne pm to gets"
)
_SIGNS = {
    sign: f"\\{name} "
    for sign, name in zip("αβγδεζηθικλμνξπρςστυφχψωΓΔΘΛΞΠΣΥΦΨΩ∂·…∞≈×≤≥≠±→←", _NAMES.split(), strict=True)
} | {"−": "-", "½": r"\tfrac12 ", "°": r"{}^\circ ", "²": "{}^2", "³": "{}^3", "µ": r"\mu "}
_SIGNS |= {"⊙": r"\odot ", "⋮": r"\vdots ", "⋯": r"\cdots ", "⋱": r"\ddots "}
_IN_MATHS = str.maketrans(_SIGNS | {"′": "'", "·": r"\Times ", ",": "{,}", "—": r"\text{---}"})
_FUNCTION = re.compile(r"[a-z]{2,}(?=\()")

_IN_TEXT = (
    {sign: f"${command}$" for sign, command in _SIGNS.items()}
    | {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {sign: f"{{{sign}}}" for sign in "[]*"}
    | {sign: f"{sign}{{}}" for sign in "-,`'<>"}  # no ligatures
    | dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", '"': r"\textquotedbl{}"}
    | {"\xa0": "~", "№": r"\textnumero{}", "′": "$'$"}
)
_AS_IT_IS = re.compile("[ -~Ѐ-џҐґҒғҚқҢңҮүҰұҺһӘәӨөßæÆœŒøØłŁı«»„“”‘’–—]")
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)
_LONG_WORD = 24


def _character(character: str) -> str:
    if character in _IN_TEXT:
        return _IN_TEXT[character]
    if _AS_IT_IS.match(character):
        return character
    base, *marks = list(unicodedata.normalize("NFD", character))
    if len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{base}}}" if base.isascii() else _character(base)
    return f"{{[}}U+{ord(character):04X}{{]}}\\allowbreak{{}}"


def _word(word: str) -> str:
    between = r"\allowbreak{}" if len(word) > _LONG_WORD else ""
    return between.join(map(_character, word))


def tex_text(text: str) -> str:
    """Any text, with no power over LaTeX. A character that its fonts lack is written as its code, [U+4E2D]."""
    words = unicodedata.normalize("NFC", text).split(" ")
    return " ".join(map(_word, words))


def _piece(piece: Markup, before: str, language: Language) -> str:
    if isinstance(piece, str):
        return _FUNCTION.sub(r"\\operatorname{\g<0>}", piece).translate(_IN_MATHS)
    tag, *children = piece
    if tag == "blank":
        return f"\\fbox{{\\phantom{{$-0.{'0' * children[0]}$}}}}"
    if tag == "matrix":
        rows = r" \\ ".join(" & ".join(to_tex(cell, language) for cell in cells) for _, *cells in children)
        return f"\\begin{{bmatrix}}{rows}\\end{{bmatrix}}"
    parts = [to_tex(child, language) for child in children]
    match tag:
        case "under":
            return f"\\underset{{{parts[1]}}}{{{parts[0]}}}"
        case "i":
            return f"\\mathit{{{parts[0]}}}" if len(children[0]) > 1 else parts[0]
        case "sub":
            return f"_{{{parts[0]}}}"
        case "sup":  # a power of something with indices needs a base of its own
            return "{}" * before.endswith(("}", "'")) + f"^{{{parts[0]}}}"
        case "both":  # the upper one first, so that it joins a prime
            return f"^{{{parts[1]}}}_{{{parts[0]}}}"
        case "root":
            return f"\\sqrt{{{parts[0]}}}"
    return f"\\dfrac{{{parts[0]}}}{{{parts[1]}}}"


def to_tex(markup: Markup, language: Language) -> str:
    """For maths mode."""
    parts = [""]
    for piece in pieces(markup, language):
        parts.append(_piece(piece, parts[-1], language))
    return "".join(parts)
