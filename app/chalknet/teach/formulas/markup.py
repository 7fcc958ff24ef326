"""Typeset mathematics as plain data, which the page, HTML, SVG, LaTeX and plain text all draw.

A piece is a string, or a tuple of a tag and its children:

    ("row", …)             pieces side by side        ("i", letter)          a variable, in italics
    ("sub", a) ("sup", a)  an index, a power          ("both", sub, sup)     one above the other
    ("frac", top, bottom)  a stacked fraction         ("root", a)            a square root
    ("matrix", row, …)     each row's pieces are its cells
    ("under", a, note)     a matrix's symbol over its shape
    ("at", place, a)       `a` stands for a place on the diagram: y3, s3, d3, c3 (a unit's output, sum, delta and
                           ∂s/∂p), p7 (a parameter), g7 (its gradient or step), t0 (a target), E

Numbers are written with a point, and no other point occurs, so a language changes them by replacing it.
"""

import re
from typing import Any

from typing_extensions import TypeAliasType

Markup = TypeAliasType("Markup", str | tuple[Any, ...])
_INNERMOST_BRACKETS = re.compile(r"\([^()]*\)")


def row(*pieces: Markup) -> Markup:
    return ("row", *pieces)


def letter(name: str, sub: object = "", sup: object = "", prime: bool = False) -> Markup:
    """A variable with its indices."""
    pieces: list[Markup] = [("i", name), "′"] if prime else [("i", name)]
    if sub != "" and sup != "":
        pieces.append(("both", str(sub), str(sup)))
    elif sub != "" or sup != "":
        pieces.append(("sub", str(sub)) if sub != "" else ("sup", str(sup)))
    return row(*pieces) if len(pieces) > 1 else pieces[0]


def derivative(of: Markup, by: Markup, stacked: bool = False) -> Markup:
    return ("frac", row("∂", of), row("∂", by)) if stacked else row("∂", of, "/∂", by)


def at(place: str, piece: Markup) -> Markup:
    return ("at", place, piece) if place else piece


def _outside_brackets(text: str) -> str:
    while (shorter := _INNERMOST_BRACKETS.sub("", text)) != text:
        text = shorter
    return text


def slashed(top: Markup, bottom: Markup) -> Markup:
    """A fraction on one line, with only the brackets that it needs: a·b/c, (a + b)/(2·c)."""
    if " " in _outside_brackets(plain(top)):
        top = row("(", top, ")")
    if re.search("[ ·/]|^−", _outside_brackets(plain(bottom))):
        bottom = row("(", bottom, ")")
    return row(top, "/", bottom)


def _as_power(text: str) -> str:
    is_one_piece = text.replace(".", "").isalnum() or not _outside_brackets(text)
    return text if is_one_piece else f"({text})"


def plain(piece: Markup) -> str:
    """One line of text, for terminals, scripts and screen readers."""
    if isinstance(piece, str):
        return piece
    tag, *children = piece
    if tag == "matrix":
        return "[" + "; ".join(" ".join(map(plain, cells[1:])) for cells in children) + "]"
    if tag == "frac":
        return plain(slashed(*children))
    parts = [plain(child) for child in children]
    match tag:
        case "under":
            return parts[0]
        case "at":
            return parts[1]
        case "sub":
            return f"_{parts[0]}"
        case "sup":
            return f"^{_as_power(parts[0])}"
        case "both":
            return f"_{parts[0]}^{parts[1]}"
        case "root":
            return f"√({parts[0]})"
    return "".join(parts)
