import pytest

from chalknet import limits
from chalknet.data.importing.table import ReadOptions, Table, describe, read_table
from chalknet.refusals import Refusal, TooLarge
from data.previews import names, read, refusal

NAMES = ["длина", "ширина", "сорт"]
ROWS = [[5.1, 3.5, "ранний"], [-4.9, 3, "поздний"], [0.47, 1200, "ранний"]]
CLEAN = "длина,ширина,сорт\n5.1,3.5,ранний\n-4.9,3,поздний\n0.47,1200,ранний"
RUSSIAN = CLEAN.replace(",", ";").replace(".", ",")


SAVED = {
    "final newline": CLEAN + "\n",
    "Windows line ends": CLEAN.replace("\n", "\r\n") + "\r\n",
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": RUSSIAN,
    "tabs and decimal commas": RUSSIAN.replace(";", "\t"),
    "spaces and decimal commas": RUSSIAN.replace(";", " "),
    "quoted decimal commas": "\n".join('"' + line.replace(";", '","') + '"' for line in RUSSIAN.split("\n")),
    "spaces round cells": CLEAN.replace(",", " , ").replace("3.5", '"3.5"'),
    "commas aligned by tabs": CLEAN.replace(",", ",\t"),
    "aligned": "\n".join("".join(f"{cell:>10}" for cell in line.split(",")) for line in CLEAN.split("\n")),
    "repeated tabs": CLEAN.replace(",", "\t").replace("\t3\t", "\t\t3\t"),
    "blank rows": "\n\n" + CLEAN.replace("\n", "\n,,\n\n"),
    "title": "Замеры\n" + CLEAN,
    "title with commas": "Замеры, весна, 2020, поле 3\n\n" + CLEAN,
    "padded title": "Замеры;;\nГод;2020;\n" + RUSSIAN,
    "title of three words": "Замеры за год\n" + CLEAN.replace(",", " "),
    "Excel's hint": "sep=;\n" + RUSSIAN,
    "comments": "# a\n# b, c\n" + CLEAN.replace("\n-4", "\n# checked\n-4"),
    "commented header": "# " + CLEAN.replace(",", " "),
    "units": CLEAN.replace("сорт\n", "сорт\nсм,см,\n"),
    "repeated header": CLEAN.replace("\n0.47", "\nдлина,ширина,сорт\n0.47"),
    "totals and a source": CLEAN + "\nИтого,1206.5,\nИсточник: журнал",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "empty first column": "," + CLEAN.replace("\n", "\n,"),
    "Markdown": "|" + CLEAN.replace(",", " | ").replace("\n", "|\n|").replace("сорт|", "сорт|\n|---|:---|---|") + "|",
    "true minus and thousands": RUSSIAN.replace("-", "−").replace("1200", "1\xa0200"),
    "grouped thousands": CLEAN.replace("1200", '"1,200"'),
    "accountants' minus": CLEAN.replace("-4.9", "(4.9)"),
    "per cent and currency": CLEAN.replace("0.47", "47%").replace("1200", "$1200"),
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_gives_the_clean_table(text):
    preview = read(text)
    assert (names(preview), preview.preview) == (NAMES, ROWS)


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_the_guessed_options_read_the_same_table_when_given_back(text):
    guessed = read(text)
    assert read(text, **guessed.options.model_dump()).preview == guessed.preview


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251", "cp866", "koi8-r"])
def test_russian_text_is_read_in_its_usual_encodings(encoding):
    preview = describe(read_table(RUSSIAN.encode(encoding)))
    assert (names(preview), preview.preview) == (NAMES, ROWS)


def test_the_encoding_can_be_given_by_any_of_its_names():
    assert names(describe(read_table("я,1\n2,3".encode("koi8-r"), ReadOptions(encoding="KOI8_R", header=True)))) == [
        "я",
        "1",
    ]
    with pytest.raises(Refusal, match="not text in utf-8"):
        read_table(RUSSIAN.encode("cp866"), ReadOptions(encoding="UTF8"))


def test_numbers_set_apart_by_spaces_may_end_in_a_tab_and_a_name():
    preview = read('18.0   8   307.0  1\t"car a"\n15.5   4   350.0  2\t"car b"')
    assert preview.preview == [[18, 8, 307, 1, "car a"], [15.5, 4, 350, 2, "car b"]]


def test_classes_that_differ_in_case_spaces_or_unicode_form_are_one():
    spellings = ["Не зачёт", "не зачёт", "не  зачёт", "незачёт", "не заче\u0308т", "не\xa0зачёт\u200b", "да"]
    preview = read("часы,итог\n" + "\n".join(f"{k / 2},{name}" for k, name in enumerate([*spellings, "не зачёт"])))
    assert {row[1] for row in preview.preview} == {"не зачёт", "да"}


@pytest.mark.parametrize(("others", "read_as"), [(("EU", "APAC"), "NA"), (("YES", "NO"), None), (("m", "f"), None)])
def test_na_is_a_value_only_among_other_abbreviations(others, read_as):
    assert read(f"kind,x\nNA,1\n{others[0]},2\n{others[1]},3").preview[0][0] == read_as


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["54,5 м2", "?", "1 200 м2"], [54.5, None, 1200]),
        (["5 kg", "300 g", "2 kg"], ["5 kg", "300 g", "2 kg"]),
        (["1e-3", "2e-3", "3e-3"], [0.001, 0.002, 0.003]),
        (["none", "1", "some", "all"], ["none", 1, "some", "all"]),
        (["зачёт", "зачёт", "зачет"], ["зачёт"] * 3),
        (["NA", "EU", "Asia"], ["NA", "EU", "Asia"]),
        (["NA", "OK", "fail"], [None, "OK", "fail"]),
    ],
)
def test_a_cell_is_read_in_the_light_of_its_column(cells, values):
    assert [row[1] for row in read("a;b\n" + "".join(f"1;{cell}\n" for cell in cells)).preview] == values


def test_a_header_with_commas_settles_what_the_commas_below_it_are():
    assert read("name,mark\nPupil 1,5\nPupil 2,4\n").preview == [["Pupil 1", 5], ["Pupil 2", 4]]


@pytest.mark.parametrize(
    "text",
    [
        "name;hours;mark\n1;2;3\nAnn;2,5;4\nBob;7;5\n",
        "name;hours;mark\n-;h;points\n1;2;3\nAnn;2,5;4\nBob;7;5\n",
        '"name,hours,mark"\n"Ann,2.5,4"\n"Bob,7,5"\n',
        "  name  hours  mark\n0  Ann    2.5     4\n1  Bob    7.0     5\n",
    ],
)
def test_column_numbers_lines_in_one_cell_and_a_printed_frame_give_the_plain_table(text):
    assert [row[-3:] for row in read(text).preview] == [["Ann", 2.5, 4], ["Bob", 7, 5]]


def test_a_first_sample_may_count_up():
    assert read("a,b,next\n1,2,3\n2,3,4\n").rows == 2


def test_utf8_is_recognised_by_letters_far_into_the_file():
    text = "1,2,a\n" * 40_000 + "1,2,поздний сорт\n"
    assert read_table(text.encode()).columns[2].cells[-1] == "поздний сорт"


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("0,5;1;1", [[0.5, 1, 1]]),
        ("0,5;1,5\n2,5;3,5", [[0.5, 1.5], [2.5, 3.5]]),
        ("0.5,1,1\n1,0,0\n", [[0.5, 1, 1], [1, 0, 0]]),
        ("0,0\n0,1\n1,0", [[0, 0], [0, 1], [1, 0]]),
        ("0, 1, 1\n1, 0, 1", [[0, 1, 1], [1, 0, 1]]),
        ("1,2,a;b\n3,4,c;d\n5,6,e", [[1, 2, "a;b"], [3, 4, "c;d"], [5, 6, "e"]]),
        ("0,5 1 a;b\n2 3 c;d", [[0.5, 1, "a;b"], [2, 3, "c;d"]]),
        ("a, b;1;2\nc, d;3;4", [["a, b", 1, 2], ["c, d", 3, 4]]),
        ("cat|Smith, J|5,19\ncat|Jones, K|4,1", [["cat", "Smith, J", 5.19], ["cat", "Jones, K", 4.1]]),
        ("1,a|b,2\n3,c|d,4", [[1, "a|b", 2], [3, "c|d", 4]]),
        ("1\t\t3\n4\t5\t6", [[1, None, 3], [4, 5, 6]]),
        ("?,NA,x\n1,,y\n2,3,x", [[None, None, "x"], [1, None, "y"], [2, 3, "x"]]),
        ("1,+\n-,-\n#DIV/0!,+", [[1, "+"], [None, "-"], [None, "+"]]),
        ("New York  1  2\nRome      3  4\nSan Jose  5  6", [["New York", 1, 2], ["Rome", 3, 4], ["San Jose", 5, 6]]),
        (
            "sunny,hot,no\nsunny,mild,yes\nrain,hot,no",
            [["sunny", "hot", "no"], ["sunny", "mild", "yes"], ["rain", "hot", "no"]],
        ),
    ],
)
def test_a_first_row_of_data_is_not_taken_for_a_header(text, rows):
    preview = read(text)
    assert (preview.preview, preview.options.header) == (rows, False)


@pytest.mark.parametrize(
    ("text", "header", "rows"),
    [
        ("Доход;;\nкрай;2006;2007\nА;6567,0;8589,7\nБ;1,5;2,5", ["край", "2006", "2007"], 2),
        ('"","mpg"\n"Fiat",21\n"Lada",22', ["", "mpg"], 2),
        ('"mpg" "hp"\n"Fiat 128" 21 66\n"Lada" 22 70', ["", "mpg", "hp"], 2),
        (",0,1\n0,0.5,1\n1,0.7,0", ["", "0", "1"], 2),
        ("sky,play\nsunny,no\nsunny,yes", ["sky", "play"], 2),
        ("kind,x,y\ncat,NA,NA\ndog,1,2\ncat,3,4", ["kind", "x", "y"], 3),
        ("sepal length  petal width\n5.1  0.2\n4.9  0.3", ["sepal length", "petal width"], 2),
    ],
)
def test_unusual_headers_are_found(text, header, rows):
    preview = read(text)
    assert (names(preview), preview.rows) == (header, rows)


def test_columns_are_summed_up_and_left_lines_are_listed():
    preview = read("Title\nx,kind\n1,a\n?,b\n1,NA\nTotal,2")
    assert [(c.kind, c.missing, c.distinct) for c in preview.columns] == [("number", 1, 1), ("text", 1, 2)]
    assert (preview.notes, preview.options.skip) == ((1, 6), 1)


def test_each_guess_can_be_overruled():
    assert read("1,5;2,5\n3,5;4,5", separator="comma").preview[0] == [1, "5;2", 5]
    assert names(read("1,2\n3,4", header=True)) == ["1", "2"]
    assert read("x,y\n3,4", header=False).preview[0] == ["x", "y"]
    assert read("1,2,3\n\nx,y\n3,4", skip=2).preview == [[3, 4]]


def test_a_number_with_two_readings_is_refused_until_the_mark_is_chosen():
    text = "x\ty\n7\t1\n1,234\t2"
    found = refusal(text)
    assert (found.field, found.cause, found.values["row"], found.values["value"]) == (
        "decimal",
        "two_readings",
        3,
        "1,234",
    )
    assert read(text, decimal="comma").preview[1][0] == 1.234
    assert read(text, decimal="point").preview[1][0] == 1234


def test_other_cells_settle_a_number_with_two_readings():
    assert read("1,234\t1\n0,5\t2").preview[0][0] == 1.234
    assert read("1,234\t0,5\n7\t2").preview[0][0] == 1.234
    assert read("1,234\t0.5\n7\t2").preview[0][0] == 1234
    assert read("1.234,5;1\n7;2").preview[0][0] == 1234.5


@pytest.mark.parametrize(
    ("text", "cause", "row"),
    [
        ("x,y,z\n1,2,3\n\n4,5\n6,7,8", "ragged_row", 4),
        ("x,y\n1,2\n3,4,5\n6,7", "ragged_row", 3),
        ("1,2\n3,4,5\n6,7,8", "ragged_row", 1),
        ("1,2,3\n4,5,6\n7", "ragged_row", 3),
        ("x,y\n0,5,1,5\n0,7,2,5", "ragged_row", 1),
        ('x,y\n1,"a\nb"\n2,"c\n3,d', "broken_quotes", 4),
        ("", "no_rows", None),
        ("x,y\n", "no_rows", None),
        ("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "not_a_table", None),
    ],
)
def test_a_broken_file_is_refused_with_its_row_and_cause(text, cause, row):
    found = refusal(text)
    assert (found.cause, found.values.get("row")) == (cause, row)


@pytest.mark.parametrize(
    ("row", "rows", "cause"),
    [
        ("1,2", limits.ROWS + 1, "too_many_rows"),
        ("1," * limits.COLUMNS + "1", 2, "too_many_columns"),
        ("1," * 999 + "1", 5000, "too_many_cells"),
    ],
    ids=["rows", "columns", "cells"],
)
def test_a_table_past_a_limit_is_refused(row, rows, cause):
    found = refusal(f"{row}\n" * rows)
    assert isinstance(found, TooLarge)
    assert found.cause == cause


def test_a_table_survives_storage():
    table = read_table(b"x,kind\n0.1,1\n,a\n1e-300,b")
    assert Table.from_json(table.to_json()) == table


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (",flat,flat,deal\n,area,floor,price", ["", "area", "floor", "price"]),
        ("No,flat,,price\n,area,floor,", ["No", "area", "floor", "price"]),
        (",area,area,price\n,min,max,max\nyear,,,", ["year", "min", "area max", "price max"]),
        (",area,,price\n,min,max,max\nyear,,,", ["year", "min", "area max", "price"]),
        ("No,area,floor,price\n,m2,level,$", ["No", "area", "floor", "price"]),
        ("No,flat,,price\n,area,floor,$", ["No", "area", "floor", "price"]),
        ("No,flat,,price\nNo,area,floor,руб.", ["No", "area", "floor", "price"]),
        ("Report,,,March\nNo,area,floor,price", ["No", "area", "floor", "price"]),
    ],
)
def test_a_header_in_two_rows_gives_each_column_its_own_name(header, expected):
    preview = read(f"{header}\n1,30.5,2,7\n2,41,9,8.5\n3,28,4,6")
    assert (names(preview), preview.rows) == (expected, 3)


@pytest.mark.parametrize(
    "text",
    [
        "<html>\n<body>\n<table>\n<tr><td>1</td></tr>\n</table>",
        '<table border="1" class="dataframe">\n<tr>\n<td>1</td>',
        '<?xml version="1.0"?>\n<Workbook>\n</Workbook>',
        '[\n {\n  "x": 1\n }\n]',
        '{"x":1,"y":2}\n{"x":3,"y":4}',
    ],
)
def test_markup_is_refused_as_what_it_is(text):
    assert refusal(text).cause == "markup_file"


def test_a_file_sent_in_a_form_is_refused_as_that():
    form = '--7d1\r\nContent-Disposition: form-data; name="file"\r\n\r\nx,y\n1,2\n3,5\n\r\n--7d1--\r\n'
    assert refusal(form).cause == "table_in_form"


def test_names_in_angle_brackets_are_no_markup():
    assert names(read("<OPEN>,<CLOSE>\n1,2\n3,5")) == ["<OPEN>", "<CLOSE>"]


def test_a_count_of_noes_is_no_serial_number():
    assert read("roll_no,votes_yes,votes_no,result\n7,31,12,1.5\n3,8,40,2.5\n9,22,19,0.5").unused.get(2) is None
