import random

import pytest

from chalknet.data.importing.table import ReadOptions, read_table
from data.previews import read

FLATS = [("a", 30.5, 1, 100), ("b", 41.0, 2, 170), ("c", 52.5, 2, 190), ("d", 70.0, 3, 260), ("e", 88.5, 4, 400)]


@pytest.mark.parametrize(
    ("foot", "rows"),
    [
        ("Gesamt,282.5,12,1120", 5),
        (",282.5,12,1120", 5),
        ("Разом,,,1120", 5),
        ("Moyenne,56.5,2.4,224", 5),
        ("Σ,282.5,12,1120\nMittel,56.5,2.4,224\nLargest,88.5,4,400", 5),
        ("Все,56.5,12,1120\nSource: a survey", 5),
        ("Total,280,12,1100\nAverage,56,2.5,220", 5),
        ("Среднее,56.5,2.4,224\nМин,30.5,1,100\nМакс,88.5,4,400", 5),
        ("f,56.5,2,230", 6),
        ("f,52.5,2,190", 6),
        ("f,300,12,1120", 6),
    ],
)
def test_totals_and_averages_are_told_from_samples_by_their_arithmetic(foot, rows):
    preview = read("flat,area,rooms,price\n" + "".join(",".join(map(str, row)) + "\n" for row in FLATS) + foot)
    assert (preview.rows, len(preview.notes)) == (rows, 6 + foot.count("\n") - rows)


def test_rows_that_only_look_like_totals_stay():
    assert read("0,0,0\n0,1,1\n1,0,0\n1,1,1").rows == 4
    assert read("level,x\naverage,1\ngood,7\npoor,2\naverage,4").rows == 4
    assert read("x,y\n-1,-1\n-1,1\n1,-1\n1,1\n0,0").rows == 5


def test_the_preview_has_the_last_rows_too():
    assert read("x,y\n" + "".join(f"{k},{k % 7}\n" for k in range(30))).last_rows == [[27, 6], [28, 0], [29, 1]]


def test_extremes_at_the_foot_are_samples_unless_both_are_called_so():
    marks = "name,a,b\nAnn,1,20\nBob,2,90\nCat,7,40\nDan,4,70\nMax,7,90\n"
    assert (read(marks).rows, read(marks + "Min,1,20\nAverage,3.5,55\n").rows) == (5, 4)


GROUPS = {"north": [[30.5, 7], [30.5, 7], [41, 8]], "west": [[28, 6]], "south": [[52, 9], [33, 5]]}


@pytest.mark.parametrize(
    ("over", "under", "end"),
    [
        (None, "{} Total", "Grand Total"),
        (None, "{} Итог", "Общий итог"),
        (None, "Итого по {}", "Итого"),
        (None, "Итого", None),
        ("{} district", None, "Итого"),
        ("{} district", None, None),
    ],
)
def test_the_sums_of_groups_are_no_samples(over, under, end):
    def summed(title, name, rows):
        return [[title.format(name), *map(sum, zip(*rows, strict=True))]] if title else []

    samples = [[f"{name} {k}", *row] for name, rows in GROUPS.items() for k, row in enumerate(rows)]
    lines = [["place", "area", "price"]]
    for name, rows in GROUPS.items():
        members = [row for row in samples if row[0].startswith(name)]
        lines += [*summed(over, name, rows), *members, *summed(under, name, rows)]
    lines += summed(end, "", [row[1:] for row in samples])
    preview = read("\n".join(",".join(map(str, line)) for line in lines))
    assert preview.preview == samples
    assert list(preview.notes) == [n for n, line in enumerate(lines[1:], 2) if line not in samples]


def test_samples_that_happen_to_sum_their_neighbours_stay():
    assert read("name,x,y\na,1,1\nb,2,0\nc,3,1\nd,2,1\ne,2,1\nf,4,2\ng,1,0\nh,3,1").rows == 8


def test_a_pupil_whose_score_is_the_mean_of_those_above_ends_no_table():
    pupils = "name,score\nAnn,45\nBob,70\nCid,90\nDan,35\nEve,60\nFay,81\nGus,44"
    assert read(pupils).rows == 7
    assert read(pupils.split("Eve")[0] + "Class average,60\nMax,90").rows == 4


@pytest.mark.parametrize(("over", "under"), [("{}", None), (None, "{} Total")])
def test_the_sums_of_groups_of_groups_are_no_samples(over, under):
    def summed(name, lines, rows):
        total = ",".join(map(str, [(over or under).format(name), *map(sum, zip(*rows, strict=True))]))
        return [total, *lines] if over else [*lines, total]

    lines = []
    for town, groups in {"Omsk": ["north", "west"], "Tver": ["south"], "Orel": ["south", "north"]}.items():
        inner = [line for g in groups for line in summed(g, [f"flat,{a},{b}" for a, b in GROUPS[g]], GROUPS[g])]
        lines += summed(town, inner, [row for g in groups for row in GROUPS[g]])
    preview = read("\n".join(["place,area,price", *lines]))
    assert [row[0] for row in preview.preview] == ["flat"] * 11


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("name,x,y\nAnn,0,2\nBob,1,0\nCid,2,1\nDan,3,3\nEve,4,0\nFay,5,0\nGus,6,0", 7),
        ("sex,cases\n" + "Total,0\n" * 10, 10),
        ("income,squared\n1.51,2.2801\n1.85,3.4225\n2.6,6.76\n2,4\n2.35,5.5225\n7,49", 6),
        ("x,note\n0,\n3,\n0,\n0,sick\n0,\n1,", 6),
        ("month,pairs\nJan,1\nFeb,1\nMar,2\nApr,3\nMay,5\nJun,8\nJul,13\nAug,21\nSep,34\nOct,55\nNov,89", 11),
        ("образование,доход\nвысшее,90\nначальное,30\nвысшее,75\nсреднее,48", 4),
        ("name,x,y\nAnn,5,2\nBob,1,7\nCid,2,1\nDan,0,0\nClass total,8,10", 4),
        ("name,x,y\nAnn,5,2\nBob,1,7\nCid,2,1\nClass total,8,10\nDan,4,4", 4),
        ("loss,cars\npartial,1\ntotal,1\npartial,2\ntotal,2\npartial,1\ntotal,3\npartial,1\ntotal,2", 8),
    ],
)
def test_no_sample_is_taken_for_a_total(text, rows):
    assert read(text).rows == rows


def test_small_tables_of_counts_keep_every_row():
    draw = random.Random(0)
    for _ in range(300):
        rows, width = draw.randint(4, 10), draw.randint(1, 3)
        cells = [draw.choices(["", "0", "1", "2", "3"], [1, 5, 5, 3, 2], k=width) for _ in range(rows)]
        text = "\n".join(",".join([f"pupil{k}", *row]) for k, row in enumerate(cells))
        assert read_table(text.encode(), ReadOptions(header=False, skip=0)).rows == rows, text
