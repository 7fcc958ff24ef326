import re
import shutil
import subprocess

import pytest

from cases import EXAMPLES, random_layered, random_recurrent
from chalknet.teach.handouts.latex import latex
from teach.handouts.subjects import AWKWARD, IRIS, OTHER, RECURRENT, UNDRAWN, awkward, subject_of, textbook

PACKAGES = "texlive-latex-recommended texlive-pictures texlive-lang-cyrillic cm-super-minimal poppler-utils"
# Computer Modern comes with any LaTeX. Of cm-super, the minimal package has only the 10-point sizes.
DOCUMENTED_FONT = re.compile(r"/amsfonts/.*\.pfb$|/cm-super/sf[a-z]+1000\.pfb$")
WIDE = {
    "network": {"inputs": 120, "layers": [{"size": 1}]},
    "data": {"inputs": [[-1e-5 / n for n in range(1, 121)]], "targets": [[1]]},
}


@pytest.fixture
def compiled(tmp_path):
    """The text of the PDF, without its spaces. Nothing may stick out of the page, and no letter may be missing."""
    assert shutil.which("pdflatex") and shutil.which("pdftotext"), f"Install LaTeX: apt-get install {PACKAGES}"

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", errors="replace")
        assert done.returncode == 0, done.stdout[-1500:]
        return done.stdout

    def compile_subject(subject):
        (tmp_path / "handout.tex").write_text(latex(subject), "utf-8")
        run("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "handout.tex")
        log = (tmp_path / "handout.log").read_text("latin-1")
        assert not re.findall(r"(?:Overfull|Missing character).*", log)
        # Any other font is drawn as a bitmap, or taken from a package that this machine happens to have.
        fonts = re.findall(r"<([^<>]+\.(?:pfb|\d+pk))>", log.replace("\n", ""))
        assert fonts and [font for font in fonts if not DOCUMENTED_FONT.search(font)] == []
        return "".join(run("pdftotext", "-raw", "handout.pdf", "-").split())

    return compile_subject


@pytest.mark.parametrize(("language", "mark", "words"), [("en", ".", "Backwardpass"), ("ru", ",", "Обратныйпроход")])
def test_the_textbooks_example_compiles_with_its_arithmetic(compiled, language, mark, words):
    text = compiled(textbook(language))
    assert words in text
    for line in ("0.612·(1−0.612)·(0.612−1)=−0.092", "0.062+0.034=0.096"):
        assert line.replace(".", mark) in text
    assert latex(textbook(language)).count(r"\begin{tikzpicture}") == 3


@pytest.mark.parametrize(
    ("spec", "options"),
    [
        (RECURRENT, {"language": "ru"}),
        (IRIS, {"digits": 9, "notation": OTHER}),
        (UNDRAWN | {"network": {"inputs": 64, "layers": [{"size": 1}, {"size": 10, "activation": "softmax"}]}}, {}),
        (WIDE, {"digits": 9}),
        (EXAMPLES["sequence"]["spec"], {}),
        (random_layered(3, "sigmoid", "binary_cross_entropy", l1=0.01, l2=0.1, momentum=0.5), {"digits": 1}),
        (random_recurrent(1, optimizer="adam"), {"notation": OTHER, "language": "ru"}),
        ({"network": {"inputs": 2, "layers": [{"size": 1}]}, "data": {"set": "circle"}, "training": {"batch": 30}}, {}),
    ],
)
def test_long_lines_and_tables_stay_on_the_page(compiled, spec, options):
    assert re.search("beforeandaftertheupdate|доипослекоррекции", compiled(subject_of(spec, **options)))


@pytest.mark.parametrize("language", ["en", "ru"])
def test_any_text_compiles_and_stays_text(compiled, language):
    codes = [*range(0x530), *range(0x1E00, 0x1F00, 7), *range(0x2000, 0x2270, 3), 0x4E2D, 0xFFFF, 0x1F600]
    subject = awkward(language=language)
    subject.notes[2] = "".join(map(chr, codes)) + "\ud800"
    text = compiled(subject)
    assert text.count("".join(AWKWARD.split()[:7])) == 5
    assert "[U+4E2D]" in text
