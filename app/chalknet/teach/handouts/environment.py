"""The Jinja environment for everything in templates/. It escapes every value that is not marked as HTML."""

from typing import Any

import jinja2

from chalknet import folders
from chalknet.messages import say
from chalknet.teach.figures.style import COLOURS
from chalknet.teach.formulas.numbers import in_full
from chalknet.teach.handouts.mathhtml import to_bare_html, to_html
from chalknet.teach.handouts.typeset import stages

ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(folders.TEMPLATES),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    auto_reload=False,
)
ENVIRONMENT.globals.update(say=say, colours=COLOURS, stages=stages, in_full=in_full)
ENVIRONMENT.filters.update(maths=to_html, bare_maths=to_bare_html, python=repr)


def render(template: str, /, **values: Any) -> str:
    return ENVIRONMENT.get_template(template).render(values)
