import re

import numpy as np
import pytest
from playwright.sync_api import expect

from cases import EXAMPLES


def network_of(you):
    return you.server.http.get(f"/api/runs/{you.run_id}").json()["network"]


def test_a_teacher_enters_a_textbooks_example_and_prints_its_solution(visit):
    you = visit().press("KeyS")
    you('.builder [data-column="0"] button').last.click()
    expect(you("#figure .node.input")).to_have_count(3)
    you("#remove-layer").click()
    expect(you("#figure .node.neuron")).to_have_count(3)
    for rows in (3, 2, 1):
        you("#samples tbody button").last.click()
        expect(you("#samples tbody tr")).to_have_count(rows)
    for place in ("y0", "y2", "t0"):
        you.settle().place(place).click()
        you.type("#typing", "1")
        expect(you.place(place)).to_have_text(re.compile("1$"))

    you.group("weights")
    you.paste('[data-path="layers.0.weights"] input', "0,2\t0,4\t−0,5\r\n-0,3\t0,1\t0,2\r\n")
    expect(you.place("p5")).to_have_text("0.2")
    you.paste('[data-path="layers.0.biases"] input', "[-0.4, 0.2]")
    expect(you.place("p9")).to_have_text("b = 0.2")
    for place, text in [("p6", "−3e-1"), ("p7", "-0,2"), ("p10", ".1")]:
        you.place(place).click()
        you.type("#typing", text)
        expect(you("#typing")).to_have_count(0)
    you.group("training")
    you.type("#rate", "0,9")
    you.group("notation")
    you("#notation-delta").select_option("minus")
    you("#setup .titled button").click()

    you.press("ArrowRight", 5).at(0, 5)
    expect(you.place("d5")).to_have_text("δ = 0.131")
    trace = you.server.http.get(f"/api/runs/{you.run_id}/trace").json()
    expected = EXAMPLES["han_kamber"]["trace"]["network"]["layers"][0]["weights"]
    assert np.array(trace["network"]["layers"][0]["weights"]) == pytest.approx(np.array(expected), abs=1e-12)

    you.menu("export")
    with you.page.expect_download() as saved:
        you('[data-file="worksheet.html"]').click()
    sheet = you.context.new_page()
    sheet.set_content(saved.value.path().read_text("utf-8"))
    expect(sheet.locator("body")).to_contain_text("−0.261")
    assert sheet.pdf().startswith(b"%PDF")


def test_layers_and_neurons_are_added_on_the_diagram_and_old_weights_stay(visit):
    you = visit().press("KeyS")
    you('.builder [data-column="1"] button').last.click()
    expect(you("#figure .node.neuron")).to_have_count(6)
    you('.builder [data-after="2"] button').click()
    expect(you("#figure .node.neuron")).to_have_count(8)
    layers = network_of(you)["layers"]
    assert [layer["size"] for layer in layers] == [3, 2, 2, 1]
    assert layers[0]["weights"][:2] == [[0.12, 0.35], [-0.5, 0.24]]


def test_nothing_typed_is_rounded_and_a_slip_is_kept_for_mending(visit):
    you = visit().press("KeyS")
    you.settle().place("p0").click()
    you.type("#typing", "0,12x")
    expect(you("#notice")).to_contain_text("“0,12x” is not a number")
    expect(you("#typing")).to_have_value("0,12x")
    you.type("#typing", "0,123456789012")
    expect(you.place("p0")).to_have_text("0.123")
    assert network_of(you)["layers"][0]["weights"][0][0] == 0.123456789012


def test_points_are_clicked_onto_the_plane_and_derived_inputs_switched_on(visit):
    you = visit("/?lesson=circle").press("KeyS")
    points = you("#plane rect").count()
    you("#plane").click(position={"x": 20, "y": 30})
    expect(you("#plane rect")).to_have_count(points + 1)
    you.group("data")
    inputs = you("#figure .node.input").count()
    you.page.get_by_label("sin x₁").click()
    expect(you("#figure .node.input")).to_have_count(inputs + 1)
    expect(you("#plane rect")).to_have_count(points + 1)


def noisy_table():
    random = np.random.default_rng(4)
    x = random.normal(size=(60, 6))
    kinds = np.where(x[:, 0] + random.normal(size=60) > 0, "<b>да</b>", "нет")
    rows = [
        [str(n + 1), *(f"{v:.2f}".replace(".", ",") for v in row), kind]
        for n, (row, kind) in enumerate(zip(x, kinds, strict=True))
    ]
    rows[7][2] = ""
    return "\r\n".join(map(";".join, [["Опрос"], ["id", *"абвгде", "ответ"], *rows])).encode("cp1251")


def test_someone_trains_on_a_table_and_rewinds_to_where_it_overfits(visit, server):
    table = server.http.post("/api/tables", content=noisy_table()).json()["id"]
    layers = [{"size": 8, "activation": "tanh"}, {"size": 1}]
    run = server.run({"network": {"inputs": 6, "layers": layers}, "data": {"table": table}})
    you = visit(f"/r/{run.id}#key={run.key}")
    expect(you(".confusion")).to_contain_text("<b>да</b>")

    you.type("#goal-error", "")
    you.type("#goal-epochs", "3000")
    you("#train").click()
    expect(you("#where")).to_contain_text("3,000 epochs")
    history = you.server.http.get(f"/api/runs/{you.run_id}/history").json()
    best = min(history, key=lambda point: point["test_error"])
    assert history[-1]["test_error"] > 1.1 * best["test_error"]

    left, right = (float(you("#curve .plot").get_attribute(f"data-{edge}")) for edge in ("left", "right"))
    you("#curve .plot").click(position={"x": left + (right - left) * best["epochs"] / 3000, "y": 50})
    expect(you("#where")).not_to_contain_text("3,000 epochs")
    assert abs(int(you("#board").get_attribute("data-updates")) - best["updates"]) < history[-1]["updates"] / 100
    you.press("ArrowRight")
    expect(you("#board .line")).to_have_count(2)


def test_divergence_is_explained_and_a_smaller_rate_offered(visit, server):
    layers = [{"size": 8, "activation": "tanh"}, {"size": 1, "activation": "linear"}]
    spec = {"network": {"inputs": 2, "layers": layers}, "data": {"set": "circle"}, "training": {"rate": 1}}
    run = server.run(spec)
    you = visit(f"/r/{run.id}#key={run.key}")
    you("#train").click()
    expect(you("#trouble")).to_have_attribute("data-kind", "diverged")
    you.press("Digit3").press("ArrowRight", 4)
    assert not re.search("NaN|undefined|Infinity", you("#app").inner_text())
    # Trials are timed, so how far the rate is lowered depends on the machine's load.
    offered = you("[data-remedy=smaller_rate]").inner_text().split()[-1]
    assert offered in ("0.1", "0.01", "0.001")
    you("[data-remedy=smaller_rate]").click()
    you.at(0, 0)
    expect(you(".last-edit")).to_contain_text(f"η: {offered},")
    cured = {**spec, "training": {"rate": float(offered)}, "stop": {"epochs": 100}}
    assert server.http.post("/api/train", json=cured).json()["status"] == "limit"


def test_a_stall_is_named_on_its_neurons(visit):
    you = visit("/?lesson=xor-stall")
    you("#hide-steps").click()
    you("#train").click()
    expect(you("#trouble")).to_have_attribute("data-kind", "stall")
    expect(you("#figure .tag").first).to_have_text("stuck")
    you("[data-remedy=new_weights]").click()
    expect(you("#trouble")).to_have_count(0)


def test_a_tooltip_stays_current_while_training_runs(visit):
    you = visit("/?lesson=spiral")
    you('#figure .node[data-place="y12"]').hover()
    before = you(".tooltip canvas").evaluate("canvas => canvas.toDataURL()")
    you.press("Space")
    you.page.wait_for_function("before => document.querySelector('.tooltip canvas').toDataURL() !== before", arg=before)
    expect(you(".tooltip")).to_be_visible()


def test_a_large_network_shows_matrices_and_the_chosen_neurons_arithmetic(visit):
    you = visit("/?lesson=digits")
    outputs = you("#matrices section").nth(1).locator(".cells").nth(2)
    outputs.click(position={"x": 8, "y": outputs.bounding_box()["height"] * 4.5 / 32})
    expect(you.at(0, 5)("#board .sentence")).to_contain_text("Neuron 5 of layer 1")


@pytest.mark.parametrize(
    "text", ["1,2\n3,4", "[1 2; 3 4]", "array([[1., 2.],\n  [3., 4.]])", "1,0, 2,0\n3,0, 4,0", "1;2\r\n3;4\r\n"]
)
def test_a_matrix_is_pasted_as_people_copy_it(visit, text):
    you = visit().press("KeyS")
    you.group("weights")
    you.paste('[data-path="layers.0.weights"] input', text)
    expect(you.place("p3")).to_have_text("4")
    assert network_of(you)["layers"][0]["weights"] == [[1, 2], [3, 4]]


def test_a_change_that_drops_typed_weights_is_undone_by_z(visit):
    you = visit().press("KeyS")
    you.settle().place("p4").click()
    you.type("#typing", "0.777")
    you("#remove-layer").click()
    expect(you("#figure .node.neuron")).to_have_count(3)
    expect(you.press("KeyZ").place("p4")).to_have_text("0.777")


def test_a_lesson_that_counts_updates_stops_there(visit):
    you = visit("/?lesson=mazur")
    expect(you("#goal-epochs")).to_have_value("10000")
    you.press("KeyT").at(10_000, 0)


def test_z_takes_back_changes_and_edits_in_turn_also_after_a_reload(visit):
    you = visit().press("KeyS")
    you.settle().place("p0").click()
    you.type("#typing", "0.777")
    you("#samples tbody button").last.click()
    expect(you("#samples tbody tr")).to_have_count(3)
    expect(you.press("KeyZ")("#samples tbody tr")).to_have_count(4)
    expect(you.press("KeyZ").place("p0")).to_have_text("0.12")

    you.press("KeyT").at(2612, 0)("#remove-layer").click()
    expect(you.at(0, 0)("#figure .node.neuron")).to_have_count(3)
    you.page.reload()
    you.at(0, 0).press("KeyZ").at(2612, 0)


def test_another_notation_keeps_the_side_panel_and_new_data_keeps_playing(visit):
    you = visit("/?lesson=circle").press("KeyS")
    you.group("notation")
    you("#notation-letters").select_option("z,a,t")
    expect(you("#figure .node.neuron").first).to_have_attribute("aria-label", re.compile("^a "))
    expect(you("#plane canvas")).to_be_visible()
    you.type("#goal-error", "")
    you("#play").click()
    you.group("data")
    expect(you("#where")).not_to_contain_text("· 0 updates")
    you("#set").select_option("spiral")
    expect(you("#notice")).to_contain_text("new run")
    expect(you("#set")).to_have_value("spiral")
    expect(you("#outcome")).to_contain_text("Learning")
