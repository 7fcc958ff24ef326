import datetime
import io
import zipfile

import openpyxl
import pytest
import xlwt

from chalknet import limits
from chalknet.data.importing.table import ReadOptions, describe, read_table
from chalknet.refusals import Refusal, TooLarge

SHEET = "xl/worksheets/sheet1.xml"


def workbook(merged=(), **sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(saved)
    return saved.getvalue()


def edited(content, part, old, new):
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as target:
        assert old in source.read(part)
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new) if name == part else source.read(name))
    return saved.getvalue()


@pytest.mark.parametrize(
    ("cells", "rows"), [(["x,y", "0.5,1", "2,3"], [[0.5, 1], [2, 3]]), (["price, $", "0,5", "2,3"], [[0.5], [2.3]])]
)
def test_a_sheet_of_one_column_holds_a_series_or_the_lines_of_a_csv(cells, rows):
    content = workbook(About=[["Prices"], ["by month"]], Data=[[cell] for cell in cells])
    assert describe(read_table(content)).preview == rows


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


def ods(rows):
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    sheet = f'<office:spreadsheet><table:table table:name="data">{rows}</table:table></office:spreadsheet>'
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        body = f"<office:body>{sheet}</office:body>"
        book.writestr("content.xml", f"<office:document-content {spaces}>{body}</office:document-content>")
    return saved.getvalue()


def ods_cell(value, more=""):
    if value is None:
        return "<table:covered-table-cell/>"
    kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
    return f"<table:table-cell office:value-type={kind} {more}><text:p>{value}</text:p></table:table-cell>"


MERGED = [["Kites", None], ["kind", "span"], ["box", 1.234], [None, 2], ["delta", 3]]


def merged_ods():
    spans = {"Kites": 'table:number-columns-spanned="2"', "box": 'table:number-rows-spanned="2"'}
    rows = ["".join(ods_cell(value, spans.get(value, "")) for value in row) for row in MERGED]
    blank = '<table:table-cell table:number-columns-repeated="16384"/>'
    rest = f'<table:table-row table:number-rows-repeated="1048000">{blank}</table:table-row>'
    return ods("".join(f"<table:table-row>{row}</table:table-row>" for row in rows) + rest)


def merged_xls():
    book, saved = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("data")
    for i, row in enumerate(MERGED):
        for j, value in enumerate(row):
            if value is not None:
                sheet.write_merge(i, i + (value == "box"), j, j + (value == "Kites"), value)
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize("make", [lambda: workbook(["A1:B1", "A3:A4"], data=MERGED), merged_ods, merged_xls])
def test_each_format_is_read_and_a_merged_cell_stands_in_all_its_rows(make):
    preview = describe(read_table(make()))
    assert (preview.preview, preview.notes) == ([["box", 1.234], ["box", 2], ["delta", 3]], (1,))
    with pytest.raises(Refusal, match="damaged"):
        read_table(make()[:600])


def test_merged_headings_are_no_rows_and_a_widened_column_is_one_column():
    rows = [[2023], ["kind", "span", None, "mass"], ["Small"], ["box", 1, None, 5], ["Large"], ["delta", 3, None, 7]]
    merged = ["A1:D1", "B2:C2", "A3:D3", "B4:C4", "A5:D5", "B6:C6"]
    table = read_table(workbook(merged, data=rows))
    assert [column.name for column in table.columns] == ["kind", "span", "mass"]
    assert (describe(table).preview, table.notes) == ([["box", 1, 5], ["delta", 3, 7]], (1, 3, 5))


def test_repeated_cells_of_an_ods_count_towards_the_limits():
    cells = ods_cell(1, 'table:number-columns-repeated="1000"')
    with pytest.raises(TooLarge, match="cells"):
        read_table(ods(f'<table:table-row table:number-rows-repeated="90000">{cells}</table:table-row>'))


def test_a_formula_with_no_stored_value_is_named_unless_it_is_a_total():
    rows = [["a", "b"], [1, 2], [3, 5]]
    with pytest.raises(Refusal, match="Row 4, column b is a formula"):
        read_table(workbook(data=[*rows, [4, "=A4*2"]]))
    assert read_table(workbook(data=[*rows, ["Total", "=SUM(B2:B3)"]])).rows == 2


def test_the_refusal_of_an_empty_sheet_lists_the_others():
    with pytest.raises(Refusal) as caught:
        read_table(workbook(data=[[1, 2], [3, 4]], spare=[]), ReadOptions(sheet="spare"))
    assert (caught.value.cause, caught.value.values["sheets"]) == ("no_rows", "data\nspare")
