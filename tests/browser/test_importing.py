import io
import re

import openpyxl
from playwright.sync_api import expect

FLATS = "No;Area;<b>Rooms</b>;Price\n" + "".join(
    f"{k + 1};{30 + 7 * k % 90},5;{1 + k % 4};{1500 * (30 + 7 * k % 90) + 9000 * (k % 4)}\n" for k in range(40)
)


def give(you, name, content):
    you("#table-file").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def test_a_table_learns_whatever_was_on_screen_and_answers_in_its_own_units(visit):
    you = visit("/?lesson=han-kamber")
    you.menu("import")
    give(you, "flats.csv", FLATS.encode())
    expect(you("#preview th").first).to_contain_text("row numbers")
    expect(you("#preview")).to_contain_text("<b>Rooms</b>")
    expect(you("#import-roles")).to_contain_text("Every row is used.")
    expect(you("#preview tr").last.locator("td").first).to_have_text("40")
    you("#use-table").click()
    expect(you("#baseline")).to_contain_text("Always guessing the mean")
    expect(you("#map .axis-name")).to_have_text(["Area", "<b>Rooms</b>"])
    you("#train").click()
    expect(you("#test-r2 dd")).to_have_text(re.compile(r"^(1\.00|0\.9\d)$"))
    expect(you("#examples td").nth(1)).to_have_text(re.compile(r"^\d{2,3},\d{3}$"))
    expect(you("#samples td.answer").first).to_have_text(re.compile(r"^\d{2,3},\d{3}$"))


def test_an_open_target_is_asked_and_her_choices_outlast_a_new_reading(visit, tmp_path):
    rows = "".join(f"{k % 2},{'FST'[k % 3]},{k * 7 % 11}.5,{k * 5 % 13}\n" for k in range(12))
    path = tmp_path / "ship.csv"
    path.write_text("survived,class,fare,age\n" + rows)
    you = visit()
    you.menu("import")
    you("#table-file").set_input_files(path)
    expect(you("#use-table")).to_be_disabled()
    you("#import-question button", has_text="survived").click()
    you("#preview th").nth(2).locator("select").first.select_option("unused")
    roles = ["target", "input", "unused", "input"]
    expect(you("#preview th")).to_have_class(roles)
    expect(you("#preview th").first.locator("select").last).to_have_value("text")

    path.write_text("survived,class,fare,age\n" + rows + "1,F,3.5,20\n")
    with you.page.expect_response("**/api/tables?decimal=comma"):
        you("#decimal").select_option("comma")
    you("#table-file").dispatch_event("cancel", {"bubbles": True})
    you("#table-file").set_input_files(path)
    expect(you("#import-size")).to_contain_text("13 rows")
    you.press("Escape").menu("import")
    expect(you("#preview th")).to_have_class(roles)
    you("#use-table").click()
    expect(you("#figure .node.input")).to_have_count(4)


def test_an_empty_sheet_leaves_the_list_of_sheets(visit):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (["x", "y"], [1, 2], [3, 5]):
        book.active.append(row)
    book.create_sheet("spare")
    book.save(saved)
    you = visit()
    you.menu("import")
    give(you, "book.xlsx", saved.getvalue())
    you("#sheet").select_option("spare")
    expect(you("#import-problem")).to_contain_text("no rows")
    you("#sheet").select_option("Sheet")
    expect(you("#import-size")).to_contain_text("2 rows")


def test_pasted_rows_open_the_preview_and_a_broken_file_names_its_row(visit):
    you = visit()
    you.paste("#board", "1,2,0\n3,4,1\n5,6,7,8,9\n1,1,1\n2,2,0\n")
    expect(you("#import-problem")).to_contain_text("3")
    you.paste("#table-file", "0,5;1;1\n1,5;0;0\n")
    expect(you("#preview tbody tr").first.locator("td")).to_have_text(["0.5", "1", "1"])
