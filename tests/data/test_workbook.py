import datetime
import io
import zipfile

import openpyxl
import pytest

from chalknet import limits
from chalknet.data.importing.table import ReadOptions, describe, read_table
from chalknet.refusals import Refusal, TooLarge

SHEET = "xl/worksheets/sheet1.xml"


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def edited(content, part, old, new):
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as target:
        assert old in source.read(part)
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new) if name == part else source.read(name))
    return saved.getvalue()


def test_a_sheet_reads_like_its_text():
    rows = [
        ["Замеры"],
        [],
        [None, "x", "y", "ok", "day"],
        [None, 1.234, "0,5", True, datetime.date(2020, 1, 2)],
        [None, 7, None, False, "later"],
    ]
    table = read_table(workbook(data=rows))
    assert [column.name for column in table.columns] == ["x", "y", "ok", "day"]
    assert describe(table).preview == [[1.234, 0.5, "TRUE", "2020-01-02"], [7, None, "FALSE", "later"]]
    assert table.lines == [4, 5]


def test_the_first_sheet_with_a_table_is_read_unless_another_is_chosen():
    content = workbook(about=[["Read me"]], first=[[1, 2], [3, 4]], second=[[5, 6], [7, 8]])
    preview = describe(read_table(content))
    assert (preview.options.sheet, preview.sheets, preview.preview[0]) == (
        "first",
        ("about", "first", "second"),
        [1, 2],
    )
    assert describe(read_table(content, ReadOptions(sheet="second"))).preview[0] == [5, 6]
    with pytest.raises(Refusal, match="about, first, second"):
        read_table(content, ReadOptions(sheet="third"))


@pytest.mark.parametrize(
    ("place", "cause"), [(b"B1048576", "too_many_rows"), (b"XFD2", "too_many_columns"), (b"ZZ90000", "too_many_cells")]
)
def test_a_far_cell_is_refused_whatever_size_the_sheet_declares(place, cause):
    content = edited(workbook(data=[[1, 2], [3, 4]]), SHEET, b'r="B2"', b'r="' + place + b'"')
    with pytest.raises(TooLarge) as caught:
        read_table(content)
    assert caught.value.cause == cause


def test_a_far_cell_that_is_only_formatted_does_not_count():
    content = edited(
        workbook(data=[[1, 2], [3, 4]]),
        SHEET,
        b"</sheetData>",
        b'<row r="900000"><c r="XFD900000" s="0"/></row></sheetData>',
    )
    assert read_table(content).rows == 2


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1_000_000)
    padded = edited(workbook(data=[[1, 2], [3, 4]]), SHEET, b"<sheetData>", b"<sheetData>" + b" " * 1_000_000)
    one_text_many_times = workbook(data=[[1, "x" * 30_000]] * 200)
    for content in (padded, one_text_many_times):
        with pytest.raises(TooLarge, match="unpacks"):
            read_table(content)


def test_a_damaged_workbook_is_refused():
    content = workbook(data=[[1, 2], [3, 4]])
    for damaged in (
        content[:300],
        edited(content, SHEET, b"</sheetData>", b""),
        edited(workbook(data=[[2, datetime.timedelta(1)], [3, 4]]), SHEET, b"<v>1</v>", b"<v>-1e300</v>"),
        edited(content, SHEET, b'r="B2"', b'r="B0"'),
    ):
        with pytest.raises(Refusal, match="damaged"):
            read_table(damaged)
