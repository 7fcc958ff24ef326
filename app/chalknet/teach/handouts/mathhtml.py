"""Markup as HTML. templates/handouts/maths.css styles it, inside an element of class `maths`."""

from html import escape

import markupsafe

from chalknet.messages import Language
from chalknet.teach.formulas.markup import Markup, slashed
from chalknet.teach.handouts.typeset import pieces

_FORMS = {
    "i": "<i>{}</i>",
    "sub": "<sub>{}</sub>",
    "sup": "<sup>{}</sup>",
    "both": '<span class="both"><sup>{1}</sup><sub>{0}</sub></span>',
    "frac": '<span class="frac"><span>{}</span><span class="over">/</span><span>{}</span></span>',
    "under": '<span class="under"><span>{}</span><small>{}</small></span>',
    "root": '√<span class="root">{}</span>',
}
_BARE_FORMS = _FORMS | {"both": "<sub>{}</sub><sup>{}</sup>", "root": "√({})"}


def _text(text: str) -> str:
    """A line may break after a sign, and not before it."""
    return escape(text).replace(" +", "\xa0+").replace(" −", "\xa0−").replace("·", '<span class="dot">·</span>')


def _piece(piece: Markup, language: Language) -> str:
    if isinstance(piece, str):
        return _text(piece)
    tag, *children = piece
    if tag != "matrix":
        return _FORMS[tag].format(*(_html(child, language) for child in children))
    cells = "".join(f"<span>{_html(cell, language)}</span>" for _, *row in children for cell in row)
    return f'<span class="brackets" style="--columns: {len(children[0]) - 1}">{cells}</span>'


def _html(markup: Markup, language: Language) -> str:
    return "".join(_piece(piece, language) for piece in pieces(markup, language))


def to_html(markup: Markup, language: Language) -> markupsafe.Markup:
    return markupsafe.Markup(_html(markup, language))


def to_bare_html(markup: Markup, language: Language) -> markupsafe.Markup:
    """For a page that has none of our styles, such as Moodle's. A fraction is set on one line."""
    written = []
    for piece in pieces(markup, language):
        if isinstance(piece, str):
            written.append(escape(piece))
        elif piece[0] == "frac":
            written.append(to_bare_html(slashed(*piece[1:]), language))
        else:
            written.append(_BARE_FORMS[piece[0]].format(*(to_bare_html(child, language) for child in piece[1:])))
    return markupsafe.Markup("".join(written))
