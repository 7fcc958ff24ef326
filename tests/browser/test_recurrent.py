from playwright.sync_api import expect

from cases import EXAMPLES


def owned(visit, server, spec):
    run = server.run(spec)
    return visit(f"/r/{run.id}#key={run.key}"), run


def test_both_pictures_follow_the_ticks(visit, server):
    you, _ = owned(visit, server, EXAMPLES["recurrent"]["spec"])
    expect(you("#figure .node.neuron.hidden")).to_have_count(6)
    expect(you("#figure .node.neuron.unfed")).to_have_count(3)
    expect(you("#other-figure .feedback")).to_have_count(3)

    you.press("ArrowRight", 4).at(0, 4)
    expect(you("#board .line .result")).to_have_text(["=0.905", "=−0.681", "=−0.592"])
    for picture in ("#figure", "#other-figure"):
        expect(you(f"{picture} .node.active .value")).to_have_text("−0.592")
    expect(you("#other-figure .node.state .value")).to_have_text(["−0.731", "0.010", "0.090"])

    you("#picture-folded").click()
    expect(you("#figure .feedback")).to_have_count(3)
    you.press("Digit3").press("ArrowRight", 3).at(0, 19)
    expect(you("#figure .delta")).to_have_text(["δ = 0.003", "δ = 0.005", "δ = 0.005"])
    expect(you("#deltas .dot")).to_have_count(3)


def test_a_batch_is_skipped_by_sample_or_straight_to_its_totals(visit, server):
    you, _ = owned(visit, server, EXAMPLES["recurrent"]["spec"])
    you.press("Digit4").press("ArrowRight").at(0, 36)
    expect(you("#where")).to_contain_text("sample 2")
    you('[data-phase="total"]').click()
    expect(you.at(0, 144)("#board .result")).to_have_text("=0.981")
    expect(you("#figure .link.active")).to_have_count(3)


def test_someone_explains_one_lateral_weights_gradient(visit, server):
    you, _ = owned(visit, server, EXAMPLES["recurrent"]["spec"])
    you.press("Digit4").press("ArrowRight").at(0, 36).press("Digit1").press("ArrowRight", 4).at(0, 40)
    you.place("p5").first.click()
    expect(you("#figure .link.selected")).to_have_count(3)
    # By hand from the reference trace: Σ_k δ_1(k)·y_2(k − 1) = 0.28723·(−0.70137) + (−0.97589)·(−0.74242).
    for route in ("#forward-total", "#backward-total"):
        expect(you(route)).to_contain_text("= 0.523")
    expect(you("#routes thead")).to_contain_text("(14)")
    you("#routes tbody tr").nth(1).locator("button").first.hover()
    expect(you(".worked-cell .result")).to_have_text("=−0.701")
    expect(you("#detail > .line .result")).to_have_text("=0.394")


def test_the_controls_change_neurons_ticks_and_decay(visit, server):
    you, run = owned(visit, server, EXAMPLES["recurrent"]["spec"])
    you("#open-setup").click()
    for field, value, nodes in [("#neurons", "4", 12), ("#setup-ticks", "5", 20)]:
        you.type(field, value)
        expect(you("#figure .node.neuron")).to_have_count(nodes)
    you.type("#setup-fed", "9")
    expect(you("#notice")).to_contain_text("more than the network's 4 neurons")
    you.type("#setup-fed", "4")
    expect(you("#figure .node.unfed")).to_have_count(0)
    you.type("#decay", "0,5")
    expect(you.place("a1")).to_have_text("α = 0.607")
    assert run.get().json()["network"]["lateral"][0][:3] == [-0.32, 0.6, -0.79]


def test_the_plots_by_tick_open_while_a_run_plays_by_epochs(visit):
    you = visit("/?lesson=recurrent-xor")
    you.type("#goal-error", "")
    you.type("#goal-epochs", "")
    you("#speed").select_option("4")
    you("#play").click()
    expect(you("#outcome")).to_contain_text("Learning")
    expect(you("#deltas .dot")).to_have_count(3)


def test_the_hand_sized_lesson_labels_every_weight_and_is_walked_by_both_routes(visit):
    you = visit("/?lesson=two-ticks")
    expect(you("#figure .label.weight")).to_have_count(16)
    you.press("ArrowRight", 10).at(0, 10)
    # ∂E/∂w_11 by central differences, worked without the product.
    expect(you("#board .result").last).to_have_text("=−0.089")
    you("#route-forward").click()
    expect(you.at(0, 8)("#board .sentence")).to_contain_text("Formula (9)")
    you.press("ArrowRight", 3).at(0, 11)
    expect(you("#board .result")).to_have_text("=−0.089")
    expect(you('#figure [data-place^="c"]')).to_have_text(["∂s = 0.8", "∂s = 0", "∂s = 0.574", "∂s = 0.407"])
    you("#route-backward").click()
    you.at(0, 10)


def test_the_pictures_swap_with_a_weight_open_and_on_the_projector(visit):
    you = visit("/?lesson=two-ticks")
    you.place("p3").first.click()
    expect(you("#routes")).to_be_visible()
    you("#picture-folded").click()
    expect(you("#figure .feedback")).to_have_count(2)
    you.press("Escape").press("KeyF")
    you("#picture-unrolled").click()
    expect(you(".projector #figure .rail")).to_have_count(1)
