import pytest

from data.previews import names, read, refusal

ARFF = """% kites
@RELATION kites
@attribute\t'wing span'\treal
@attribute day date "yyyy-MM-dd"
@attribute flies {1,2}
@attribute class {'no way',yes}
@data
1.234,2020-01-02,1,'no way'
% checked
?,2020-01-02,2,yes
{0 3, 1 2020-01-03, 3 yes}
"""


def test_arff_is_read_as_it_declares_itself():
    preview = read(ARFF)
    assert names(preview) == ["wing span", "day", "flies", "class"]
    assert [(row[0], row[3]) for row in preview.preview] == [(1.234, "no way"), (None, "yes"), (3, "yes")]
    assert (preview.guess.targets, preview.guess.kinds) == ([3], {2: "text"})
    assert refusal(ARFF.replace("2,yes", "2,maybe")).values == {"row": 10}
    assert refusal(ARFF.replace("real", "complex")).values == {"row": 3}


@pytest.mark.parametrize(("flags", "targets", "inputs"), [("class\t\tmeta", [0], [1, 3]), ("\t\t\t", [3], [0, 1, 2])])
def test_oranges_three_rows_of_header_give_kinds_and_roles(flags, targets, inputs):
    preview = read(f"go\tsky\tcode\twind\nd\tclear rain\tc\td\n{flags}\nyes\tclear\t0.5\t1\nno\train\t1.5\t2\n")
    assert (preview.rows, preview.guess.targets, preview.guess.inputs) == (2, targets, inputs)
    assert preview.guess.kinds == {3: "text"}


@pytest.mark.parametrize(
    "header",
    [
        "go,sky\nno yes,clear light\\ rain\nclass,",  # as Orange saves categories
        "go,sky\n,\nclass,",
        "go,sky\ncategorical,d\nc unit=per\\ day,",
        "go,sky\nd,d\nclass a=1,b=2",
        "Dc#go,sky",
        "c#go,sky",
    ],
)
@pytest.mark.parametrize("mark", [",", "\t"])
def test_each_form_of_oranges_header_is_no_data(header, mark):
    preview = read(f"{header}\nyes,light rain\nno,clear\n".replace(",", mark))
    assert (names(preview), preview.guess.targets) == (["go", "sky"], [0])
    assert preview.preview == [["yes", "light rain"], ["no", "clear"]]


def test_oranges_header_with_no_class_leaves_the_target_to_the_usual_rules():
    preview = read("1\t2\t3\nn\tn\tn\n\t\t\n0.5\t7.5\t1.5\n1.5\t2.5\t4.5\n2.5\t3.5\t0.5\n")
    assert (names(preview), preview.rows, preview.guess.targets) == (["1", "2", "3"], 3, [])
    assert read("go,sky\nno yes,clear rain\n,\nyes,rain\nno,clear\n").rows == 2
    assert read("name,town\nAnn Lee,New York\n\nBo Chan,San Jose\nCy Day,Le Mans\n").rows == 3


def test_oranges_short_header_gives_kinds_and_roles():
    preview = read("cD#go\twind\tmS#name\n1\t0.5\tann\n2\t1.5\tann\n")
    assert (names(preview), preview.guess.targets, preview.unused) == (["go", "wind", "name"], [0], {2: "meta"})
    assert names(read("C#1,size\n1,2\n3,4\n")) == ["C#1", "size"]


def test_arff_as_it_is_typed_by_hand():
    head = '@relation r\n@attribute a real[0,9]\n@attribute b{"it\'s, so",n}\n@inputs a\n@data\n'
    assert read(head + "1,\t'it\\'s, so',\n2 n % sure\n3,n,{5}\n").preview == [[1, "it's, so"], [2, "n"], [3, "n"]]
    assert refusal(head + "1,n\n2\n").values == refusal(head + "1,n\n{5 n}\n").values == {"row": 7}


def test_rows_of_single_letters_are_not_oranges_header():
    assert read("first\tsecond\nc\td\nc\tm\nd\td").rows == 3
