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

from typing import Any

from typing_extensions import TypeAliasType

Markup = TypeAliasType("Markup", str | tuple[Any, ...])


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


def _grouped(text: str) -> str:
    return (
        text if text.replace(".", "").isalnum() or (text[0] == "(" and text.find(")") == len(text) - 1) else f"({text})"
    )


def plain(piece: Markup) -> str:
    """One line of text, for terminals, scripts and screen readers."""
    if isinstance(piece, str):
        return piece
    tag, *children = piece
    if tag == "matrix":
        return "[" + "; ".join(" ".join(map(plain, cells[1:])) for cells in children) + "]"
    parts = [plain(child) for child in children]
    match tag:
        case "under":
            return parts[0]
        case "at":
            return parts[1]
        case "sub":
            return f"_{parts[0]}"
        case "sup":
            return f"^{_grouped(parts[0])}"
        case "both":
            return f"_{parts[0]}^{parts[1]}"
        case "frac":
            return f"({_grouped(parts[0])}/{_grouped(parts[1])})"
        case "root":
            return f"√({parts[0]})"
    return "".join(parts)
