"""The worked solution as one LaTeX file, for pdflatex."""

import textwrap
from typing import get_args

from chalknet import folders
from chalknet.messages import Language, say
from chalknet.teach.figures.style import COLOURS
from chalknet.teach.formulas.line import Printed
from chalknet.teach.handouts.document import Block, Facts, Grid, Heading, Paragraph, Picture, Table, Text, Working
from chalknet.teach.handouts.marks import Colour
from chalknet.teach.handouts.mathtex import tex_text, to_tex
from chalknet.teach.handouts.solution import solution
from chalknet.teach.handouts.subject import Subject, legible
from chalknet.teach.handouts.tikz import tikz
from chalknet.teach.handouts.typeset import stages

_UNBROKEN_ROWS = 20
_MEASURED_CHARACTERS = 1000  # a longer line is sure to break, and may be wider than TeX can measure


def _text(text: Text, language: Language) -> str:
    return "".join(
        tex_text(part) if isinstance(part, str) else f"${{{to_tex(part.markup, language)}}}$" for part in text
    )


def _line(line: Printed, language: Language) -> str:
    *working, (sign, result) = ((to_tex(sign, language), to_tex(stage, language)) for sign, stage in stages(line))
    joined = "\\Then ".join(f"{sign} {stage}".strip() for sign, stage in working)
    command = "Line" if line.formula else "Value"
    if len(joined) > _MEASURED_CHARACTERS:
        command = "LongLine"
    return f"\\{command}{{{joined}\\Then {sign} \\Result{{{result}}}}}"


def _step(step: Working, language: Language) -> str:
    between = "\n" if step.paired or step.is_bare else "\\newline\n"
    lines = [f"\\Sentence{{{tex_text(step.sentence)}}}"] if step.sentence else []
    lines += [f"\\begin{{Step}}{{{tex_text(step.label)}}}", between.join(_line(line, language) for line in step.lines)]
    lines.append("\\end{Step}")
    if step.note:
        lines.append(f"\\Note{{{tex_text(step.note)}}}")
    return "\n".join(lines)


def _grid(grid: Grid, caption: str, language: Language) -> str:
    def cells(row: list[Text]) -> str:
        return " & ".join(_text(cell, language) for cell in row) + r" \\"

    across = len(grid.rows[0])
    columns = "c" + "r" * (across - 1) if grid.head else "l" * across
    head = ["\\toprule", *([cells(grid.head), "\\midrule"] if grid.head else [])]
    rows = [f"\\Marked {cells(row)}" if n in grid.marked else cells(row) for n, row in enumerate(grid.rows)]
    title = [f"\\Caption{{{caption}}}"] if caption else []
    if len(rows) <= _UNBROKEN_ROWS:
        table = [f"\\begin{{tabular}}{{{columns}}}", *head, *rows, "\\bottomrule", "\\end{tabular}"]
        return "\n".join(["\\begin{Display}", *title, *table, "\\end{Display}"])
    table = [f"\\begin{{longtable}}{{{columns}}}", *head, "\\endhead", "\\bottomrule", "\\endfoot", *rows]
    return "\n".join(["\\Room{8}", *title, *table, "\\end{longtable}"])


def _block(block: Block, language: Language) -> str:
    match block:
        case Heading(words, minor):
            lines_needed, command = (4, "subsection") if minor else (9, "section")
            return f"\\Room{{{lines_needed}}}\\{command}*{{{tex_text(words)}}}"
        case Paragraph(text):
            return textwrap.fill(_text(text, language), 120, break_long_words=False, break_on_hyphens=False)
        case Facts(facts):
            return "\n".join(f"\\Fact{{{tex_text(name)}}}{{{_text(text, language)}}}" for name, text in facts)
        case Working():
            return _step(block, language)
        case Table(caption, grids):
            return "\n".join(_grid(grid, "" if n else tex_text(caption), language) for n, grid in enumerate(grids))
        case Picture(caption, drawing):
            return f"\\begin{{Display}}\n{tikz(drawing, language)}\n\\Caption{{{tex_text(caption)}}}\n\\end{{Display}}"


def latex(subject: Subject) -> str:
    language, credit = subject.language, legible(subject.credit)
    body = [_block(block, language) for block in solution(subject)]
    if credit:
        body.append(f"\\Credit{{{tex_text(credit)}}}")
    preamble = (folders.TEMPLATES / "handouts" / "preamble.tex").read_text("utf-8")
    return "\n\n".join([
        preamble.replace("LANGUAGE", say(language, "language.latex")).strip(),
        "\n".join(f"\\definecolor{{{name}}}{{HTML}}{{{COLOURS[name].upper()}}}" for name in get_args(Colour)),
        f"\\begin{{document}}\n\\Title{{{tex_text(subject.heading)}}}",
        *body,
        "\\end{document}\n",
    ])  # fmt: skip
