"""A copy of the package gets a Polish catalogue, and no other change. Its "translation" marks each text with ¶."""

import json
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from chalknet.messages import own_messages
from servers import Server

BY_HAND = {
    "language.latex": "polish",
    "error.inputs_mismatch": "Sieć ma {network:# wejście|# wejścia|# wejść}, a dane {data}.",
}
LEFT_TO_ENGLISH = "setup.rate"


@pytest.fixture(scope="module")
def polish(tmp_path_factory, pytestconfig):
    root = tmp_path_factory.mktemp("polish")
    shutil.copytree(pytestconfig.rootpath / "app", root / "app")
    for folder in ("static", "templates"):
        (root / folder).symlink_to(pytestconfig.rootpath / folder)
    texts = {key: f"¶{text}" for key, text in own_messages("en").items() if key != LEFT_TO_ENGLISH} | BY_HAND
    catalogue = root / "app/chalknet/messages/pl/all.toml"
    catalogue.parent.mkdir()
    catalogue.write_text("".join(f"{json.dumps(key)} = {json.dumps(text)}\n" for key, text in texts.items()))
    start = f"import sys; sys.path.insert(0, {str(root / 'app')!r}); from chalknet.cli import main; main()"
    with Server(root / "home", command=(sys.executable, "-c", start)) as server:
        yield server


def test_the_page_speaks_the_browsers_language_with_its_plurals_and_its_decimal_mark(visit, polish):
    visitor = visit(at=polish, language="pl")
    expect(visitor("html")).to_have_attribute("lang", "pl")
    expect(visitor("#board .sentence")).to_contain_text("¶Sample 2")
    expect(visitor.place("p0")).to_have_text("0,12")
    visitor("#open-setup").click()
    visitor.group("training")
    expect(visitor("#setup-training")).to_contain_text("¶Momentum")
    expect(visitor("#setup-training").get_by_text("Learning rate η", exact=True)).to_be_visible()
    for code in ("ru", "en", "pl"):
        visitor("#language").click()
        expect(visitor("html")).to_have_attribute("lang", code)


def test_handouts_and_tables_come_in_it(polish):
    run = polish.run("or")
    worksheet = run.get("/worksheet.html", language="pl").text
    assert all(
        piece in worksheet for piece in ('lang="pl"', "¶What is given", "¶This is the textbook’s figure", "0,12")
    )
    assert r"\usepackage[polish]{babel}" in run.get("/worksheet.tex", language="pl").text
    assert ";" in run.get("/history.csv", language="pl").text
    made = polish.http.post(f"{run.path}/practice", json={"count": 1, "seed": 0}, headers=run.auth).json()
    key = {"authorization": f"Bearer {made['key']}"}
    assert "¶Variant;¶Link;" in polish.http.get(f"/api/practice/{made['id']}/results.csv?language=pl", headers=key).text


@pytest.mark.parametrize(("inputs", "said"), [(22, "22 wejścia"), (21, "21 wejść")])
def test_the_command_line_counts_by_its_rules(polish, tmp_path, inputs, said):
    spec = tmp_path / "spec.json"
    spec.write_text(json.dumps({"network": {"inputs": inputs, "layers": [{"size": 1}]}, "data": {"set": "or"}}))
    refused = subprocess.run(
        [*polish.command, "train", spec, "--language", "pl"], capture_output=True, encoding="utf-8"
    )
    assert f"Sieć ma {said}, a dane 2." in refused.stderr
