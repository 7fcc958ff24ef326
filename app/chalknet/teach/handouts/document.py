"""The blocks that a worked solution is made of. HTML and LaTeX both set them."""

from dataclasses import dataclass
from typing import ClassVar

from chalknet.messages import Language, pieces
from chalknet.teach.formulas.line import Printed
from chalknet.teach.formulas.markup import Markup
from chalknet.teach.handouts.marks import Drawing


@dataclass(frozen=True)
class Maths:
    markup: Markup


Text = list[str | Maths]


def phrase(language: Language, key: str, /, **values: str | int | Maths) -> Text:
    """The message `handout.<key>`, whose placeholders may hold mathematics."""
    return list(pieces(language, f"handout.{key}", values))


def listed(texts: list[Text], between: str = "; ") -> Text:
    return [part for text in texts for part in (between, *text)][1:]


@dataclass(frozen=True)
class Heading:
    kind: ClassVar = "heading"
    words: str
    minor: bool = False


@dataclass(frozen=True)
class Paragraph:
    kind: ClassVar = "paragraph"
    text: Text


@dataclass(frozen=True)
class Facts:
    kind: ClassVar = "facts"
    facts: list[tuple[str, Text]]


@dataclass(frozen=True)
class Working:
    """One beat: a `label` where a layer or a tick begins, a sentence where it says something new, and any note."""

    kind: ClassVar = "step"
    label: str
    sentence: str
    lines: list[Printed]
    note: str
    paired: bool  # its lines are short, and two may share a row

    @property
    def is_bare(self) -> bool:
        """Whether it only states values, any number of which may share a row."""
        return not any(line.formula for line in self.lines)


@dataclass(frozen=True)
class Grid:
    """Each row starts with its name. `head` may be empty; `marked` are positions in `rows`."""

    head: list[Text]
    rows: list[list[Text]]
    marked: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Table:
    """A table too wide for the page comes as several grids, one under another."""

    kind: ClassVar = "table"
    caption: str
    grids: list[Grid]


@dataclass(frozen=True)
class Picture:
    kind: ClassVar = "picture"
    caption: str
    drawing: Drawing


Block = Heading | Paragraph | Facts | Working | Table | Picture
