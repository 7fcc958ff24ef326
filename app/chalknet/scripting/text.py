"""Text that is safe and tidy on a terminal."""

from collections.abc import Iterator

from chalknet.messages import Language, say

Grid = list[list[str]]  # the first row is the heading


def harmless(text: str) -> str:
    """Without the codes that would move a terminal's cursor, recolour it or turn its text around."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def heading(language: Language, *columns: str) -> list[str]:
    return [say(language, f"cli.column.{column}") for column in columns]


def aligned(grid: Grid) -> Iterator[str]:
    """Columns of whole numbers stand to the right, and all others to the left."""
    columns = list(zip(*grid, strict=True))
    pads = [str.rjust if all(cell.isdecimal() for cell in column[1:]) else str.ljust for column in columns]
    widths = [max(map(len, column)) for column in columns]
    for row in grid:
        yield harmless("  ".join(pad(cell, width) for pad, cell, width in zip(pads, row, widths, strict=True))).rstrip()
