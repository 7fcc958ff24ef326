import numpy as np
import pytest

from chalknet import limits
from chalknet.data.importing.imported import choose, from_table, title
from chalknet.data.importing.table import describe, read_table
from chalknet.data.sources import TableData
from chalknet.refusals import Refusal

ROWS = 60
random = np.random.default_rng(0)
A, B, C = random.normal(size=(3, ROWS)).round(2)
SUM = (A + B + 0.1 * C).round(2)
BIT, OTHER_BIT = (A > 0).astype(int), random.integers(0, 2, ROWS)
WORD, COLOUR = np.where(BIT, "yes", "no"), random.choice(["red", "green", "blue"], ROWS)
DIGIT, COUNT = random.integers(0, 4, ROWS), np.arange(1, ROWS + 1)
PIXELS = random.integers(0, 256, (3, ROWS))
ZERO, RARE = np.zeros(ROWS, int), np.where(COUNT % 7, "", "late")
TWO_GROUPS = np.where(OTHER_BIT, "left", "right")


def table(header, *columns):
    lines = [",".join(map(str, row)) for row in zip(*columns, strict=True)]
    return read_table("\n".join([header] * bool(header) + lines).encode())


def titles(source, indices):
    return [title(source, j) for j in indices]


PLAIN = {
    "named first": (table("y,x1,x2", C, A, B), ["y"]),
    "named in the middle": (table("a,Label,b,colour", A, BIT, B, COLOUR), ["Label"]),
    "named after an id": (table("PassengerId,Survived,fare,port", COUNT, BIT, A, COLOUR), ["Survived"]),
    "numbered": (table("x1,y1,y2", A, B, C), ["y1", "y2"]),
    "named twice over": (table("a,b,target,label", A, B, BIT, WORD), ["target"]),
    "coordinates": (table("x,y,inside", A, B, WORD), ["inside"]),
    "before notes": (table("x1,x2,y,notes", A, B, C, RARE), ["y"]),
    "before a split flag": (table("a,b,c,is_train", A, B, SUM, OTHER_BIT), ["c"]),
    "an outcome, last": (table("area,district,Sale price", A, COLOUR, B), ["Sale price"]),
    "the only classes, last": (table("", A, B, DIGIT), ["column 3"]),
    "the only classes, first": (table("", DIGIT, *PIXELS, ZERO), ["column 1"]),
    "explained classes, first": (table("ripe,size,weight", WORD, A, B), ["ripe"]),
    "a yes or no after a salary": (table("age,salary,bought", B, A, BIT), ["bought"]),
    "what follows from the rest": (table("a,b,c", A, B, SUM), ["c"]),
    "before remarks": (table("a,b,passed,Comment", A, B, BIT, COLOUR), ["passed"]),
    "a final score": (table("a,test score,final score", A, B, C), ["final score"]),
    "a price with its unit": (table("area,floor,цена", A, DIGIT, [f"{k} 500 руб." for k in COUNT]), ["цена"]),
    "classes with a curved border": (table("a,b,zone", A, B, np.select([A * B > 0, A > 0], ["p", "q"], "r")), ["zone"]),
    "a yes or no from R": (table(",a,b,type", COUNT, A, B, WORD), ["type"]),
    "a yes or no that nothing tells": (table("a,b,potable", A, B, OTHER_BIT), ["potable"]),
    "two kinds among kindred sizes": (table("a,b,c,variety", SUM, A, B, np.where(BIT, "p", "q")), ["variety"]),
    "a species that its measures tell": (table("species,a,b,c", WORD, A, B, SUM), ["species"]),
    "a function of its days": (table("Date,load", 45_000 + 7 * COUNT, A), ["load"]),
    "a function of its row numbers": (table("n,square", COUNT, COUNT**2), ["square"]),
}


@pytest.mark.parametrize(("source", "targets"), PLAIN.values(), ids=PLAIN)
def test_a_target_that_the_file_makes_plain_is_taken_and_its_guess_trains(source, targets):
    guess = describe(source).guess
    assert titles(source, guess.targets) == targets
    assert from_table(TableData(table="t", **guess.model_dump()), source).left_out == 0


OPEN = {
    "two names": (table("survived,class,fare", BIT, COLOUR, B), {"survived", "class"}),
    "a pupil's class": (table("class,hours,passed", COLOUR, A, WORD), {"class", "passed"}),
    "unrelated measures": (table("height,weight,age", A, B, C), {"age", "height"}),
    "a price in the middle": (table("carat,price,depth", A, B, SUM), {"price", "depth"}),
    "a category, then measures": (table("sex,length,rings", COLOUR, A, B), {"sex", "rings"}),
    "counts after the likeliest": (table("mpg,a,b,gears,carb", SUM, A, B, DIGIT + 2, DIGIT[::-1]), {"mpg", "carb"}),
    "a factor from R": (table(",len,dose,supp", COUNT, A, B, np.where(OTHER_BIT, "VC", "OJ")), {"len", "supp"}),
    "a group that nothing tells": (table("height,weight,town", A, B, COLOUR), {"height", "town"}),
    "two groups that nothing tells": (table("height,weight,arm", A, B, TWO_GROUPS), {"height", "arm"}),
    "a flag after the likeliest": (table("mpg,a,b,imported", SUM, A, B, OTHER_BIT), {"mpg", "imported"}),
    "one of a pair": (table("age,b,stratum,pooled.stratum", C, B, A, SUM), {"age", "pooled.stratum"}),
    "a species in an experiment": (table("species,a,b,deaths", TWO_GROUPS, A, B, SUM), {"species", "deaths"}),
    "a sex": (table("mass,bill,sex", A, B, np.where(BIT, "m", "f")), {"mass", "sex"}),
    "one score of several": (table("a,math score,art score", A, B, C), {"math score", "art score"}),
    "an outcome left empty": (table("a,b,floor,price", A, B, DIGIT, RARE), {"a", "floor"}),
    "a named column left empty": (table("a,b,label", A, B, RARE), {"a", "b"}),
    "a named column that is constant": (table("a,b,label", A, B, ZERO), {"a", "b"}),
}


@pytest.mark.parametrize(("source", "likeliest"), OPEN.values(), ids=OPEN)
def test_an_open_target_is_not_guessed(source, likeliest):
    guess = describe(source).guess
    assert (guess.targets, set(titles(source, guess.candidates[:2]))) == ([], likeliest)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("row.names", COUNT, "row_number"),
        ("n", COUNT + 891, "row_number"),
        ("n", COUNT + COUNT // 5, "row_number"),
        ("n", random.permutation(COUNT), "row_number"),
        ("", PIXELS[0], "row_number"),
        ("sample", 10 * COUNT, "row_number"),
        ("case", 1000 + 5 * random.permutation(COUNT + COUNT // 9), "row_number"),
        ("userid", random.permutation(COUNT) ** 2 * 37, "id"),
        ("account", 4 * 10**11 + COUNT**3, "id"),
        ("centroid-row", PIXELS[0], None),
        ("Fold", COLOUR, None),
        ("customerID", PIXELS[0] * 1000 + COUNT, "id"),
        ("zip code", PIXELS[0] + 10_000, "id"),
        ("ticket", [f"PC {k}00" if k % 4 == 0 else 7919 * k for k in COUNT], "id"),
        ("name", [f"pupil {k}" for k in COUNT], "id"),
        ("street", [f"road {k % 35}" for k in COUNT], "many_values"),
        ("part", np.where(OTHER_BIT, "train", "test"), "split"),
        ("remark", RARE, "empty"),
        ("alive", WORD, "restates_target"),
        ("OrderDate", 45_000 + COUNT // 2, "date"),
        ("Дата продажи", 45_000 + PIXELS[0] + 0.25, "date"),
        ("when", 20230701 + COUNT % 28, "date"),
        ("месяц", [f"{k % 12 + 1:02}.{2019 + k // 12}" for k in COUNT], "date"),
        ("created_at", 1_600_000_000 + COUNT**3, "date"),
        ("when", [f"{k % 28 + 1:02}.{k % 11 + 1:02}.23" for k in COUNT], "date"),
        ("when", 45_000 + np.sort(PIXELS[0]), "date"),
        ("shipped", random.permutation(45_005 + COUNT // 5 * 7 + COUNT % 5), "date"),
        ("pay", 40_000 + 10 * np.sort(PIXELS[0]), None),
        ("census", 1700 + 5 * COUNT, None),
        ("updates", 45_000 + PIXELS[0], None),
        ("pay per month", 20_000 + 100 * PIXELS[0], None),
        ("day", COUNT % 31, None),
        ("year", COUNT + 1950, None),
        ("x", COUNT, None),
        ("test", OTHER_BIT, None),
        ("rooms", np.where(DIGIT > 2, "3+", DIGIT.astype(str)), None),
        ("dose", np.where(COUNT % 20, C.astype(str), "<0.1"), None),
    ],
)
def test_a_column_that_only_labels_the_rows_is_unused_with_its_reason(name, cells, reason):
    preview = describe(table(f"{name},a,survived", cells, B, BIT))
    assert (preview.unused.get(0), 0 in preview.guess.inputs) == (reason, reason is None)


def test_row_names_saved_twice_by_r_are_both_unused():
    assert describe(table(",X,a,y", COUNT, COUNT, A, B)).unused == {0: "row_number", 1: "row_number"}
    assert describe(table(",time,y", COUNT, COUNT, B)).guess.inputs == [1]


def test_a_long_count_is_row_numbers_wherever_it_stands_and_whichever_way_it_runs():
    count = np.arange(150)
    assert describe(table("a,seq,y", count % 7, 400 - count, count // 75)).unused == {1: "row_number"}


def test_a_number_restates_the_target_only_under_a_kindred_name():
    source = table("mass,logwage,age,wage", 2 * np.exp(A), A, B, np.exp(A))
    assert choose(TableData(table="t", targets=["wage"]), source).unused == {1: "restates_target"}


def test_even_steps_along_which_a_measurement_moves_are_an_input():
    assert describe(table("seconds,a,y", 10 * COUNT, A, np.sin(COUNT / 5).round(2))).unused == {}


@pytest.mark.parametrize(
    ("cells", "price", "is_unused"),
    [
        (np.select([SUM > 1, SUM > -1], ["high", "middle"], "low"), SUM, True),
        (np.digitize(SUM, [0.5]), SUM, True),
        (WORD, SUM + 50 * BIT, False),  # a cause, which leaves a gap
        (WORD, SUM, False),
        (COUNT // 10, COUNT, False),  # the tens, beside the ones
    ],
)
def test_bands_of_the_target_restate_it_under_any_name(cells, price, is_unused):
    source = table("segment,ones,price", cells, COUNT % 10, price)
    unused = choose(TableData(table="t", targets=["price"]), source).unused
    assert unused == ({0: "restates_target"} if is_unused else {})


@pytest.mark.parametrize("more", [{}, {"window": 3}])
def test_a_constant_target_is_refused_even_when_named(more):
    with pytest.raises(Refusal, match="Column level has the same value"):
        from_table(TableData(table="t", targets=["level"], **more), table("a,level", A, ZERO + 2.5))


def test_a_chosen_target_replaces_the_guess_and_gets_its_own_kind():
    source = table("a,rooms,price", A, DIGIT, B)
    guess = choose(TableData(table="t", targets=["rooms"]), source).guess
    assert (guess.inputs, guess.targets, guess.kinds) == ([0, 2], [1], {1: "text"})
    kept = choose(TableData(table="t", targets=[1], kinds={1: "number"}), source).guess
    assert from_table(TableData(table="t", **kept.model_dump()), source).classes == ()


def test_the_guess_stays_within_the_limits(monkeypatch):
    source = table("a,town,colour,y", A, [f"town {k % 12}" for k in COUNT], COLOUR, B)
    monkeypatch.setattr(limits, "COLUMNS", 10)
    assert from_table(TableData(table="t"), source).omissions.unused == {"town": "too_wide"}
