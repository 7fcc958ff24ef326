import os
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from cases import (
    OPTIMISERS,
    OUTPUTS_AND_LOSSES,
    random_layered,
    random_recurrent,
    random_rule,
    random_sequence,
    random_wiring,
    set_up,
)
from chalknet.core import engine, kernel
from chalknet.core.network import layered, recurrent
from chalknet.core.problem import Problem, at_rest
from chalknet.core.rule import Rule
from chalknet.core.trace import trace
from chalknet.runs.training import train_seeds
from chalknet.runs.work import finish, never

try:
    from chalknet.core.compiled import cache, machine_code
    from chalknet.core.compiled.vectors import holds_packs
except ImportError as missing:
    if "numba" not in str(missing).lower():
        raise
    pytest.skip("nothing is compiled", allow_module_level=True)


def assert_equals_numpy(problem, start, monkeypatch):
    """Every number of the third update, from the machine code and from the kernel's NumPy lines."""
    compiled = trace(problem, problem.run(start, 2)[0])
    with monkeypatch.context() as patch:
        patch.setattr(engine, "train", kernel.train)
        patch.setattr(engine, "evaluate", kernel.evaluate)
        plain = trace(problem, problem.run(start, 2)[0])
    for name in "s", "y", "delta", "errors", "errors_after":
        np.testing.assert_allclose(getattr(compiled, name), getattr(plain, name), rtol=1e-9, atol=1e-12, err_msg=name)
    np.testing.assert_allclose(compiled.after.numbers, plain.after.numbers, rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("optimiser", OPTIMISERS)
def test_each_activation_loss_and_optimiser_equals_its_numpy_line(optimiser, monkeypatch):
    assert engine.compiled()
    for seed, (activation, loss) in enumerate(OUTPUTS_AND_LOSSES):
        setup = set_up(random_layered(seed, activation, loss, **OPTIMISERS[optimiser]))
        assert_equals_numpy(setup.problem, setup.start, monkeypatch)


@pytest.mark.parametrize("make", [random_sequence, random_wiring, random_rule])
def test_sequences_wirings_and_rules_equal_their_numpy_lines(make, monkeypatch):
    for seed in range(24):
        setup = set_up(make(seed))
        assert_equals_numpy(setup.problem, setup.start, monkeypatch)


@pytest.mark.parametrize("batch", [1, 2, 3, 4, 7, 10])
def test_products_of_every_width_equal_their_numpy_lines(batch, monkeypatch):
    """The sizes leave every remainder of a tile and of a vector."""
    random = np.random.default_rng(batch)
    for size in range(1, 36):
        other = 36 - size
        for network in (
            layered(size, [(other, "tanh", 0.7), (size, "sigmoid", 1.0), (other + 1, "softmax", 1.0)]),
            recurrent(other, size, -(-size // 2), -(-size // 3), "tanh", 1.0, [1, 0.8, 0.5], "lateral"),
        ):
            x, d = random.normal(size=(11, network.inputs)), random.uniform(size=(11, network.outputs))
            start = at_rest(random.normal(0, 0.3, network.parameters))
            assert_equals_numpy(Problem(network, Rule(batch=batch), x, d), start, monkeypatch)


def assert_pack_equals_runs_alone(problem, end, goal=0.0, seeds=8, spread=0.5):
    random = np.random.default_rng(seeds)
    starts = {seed: at_rest(random.normal(0, spread, problem.network.parameters)) for seed in range(3, 3 + seeds)}
    together = finish(train_seeds(problem, starts, end, goal, never))
    for seed, start in starts.items():
        state, status = problem.with_seed(seed).advance(start, end, goal)
        assert (together[seed][0].updates, together[seed][1]) == (state.updates, status)
        np.testing.assert_array_equal(together[seed][0].numbers, state.numbers)
    return [(state.updates, status) for state, status in together.values()]


class TestAPackGivesEachRunTheBitsThatItGetsAlone:
    def test_under_each_activation_loss_and_optimiser(self):
        for training in OPTIMISERS.values():
            for seed, (activation, loss) in enumerate(OUTPUTS_AND_LOSSES):
                assert_pack_equals_runs_alone(set_up(random_layered(seed, activation, loss, **training)).problem, 7)

    def test_with_sequences_wirings_and_rules(self):
        for make in random_sequence, random_wiring, random_rule:
            for seed in range(24):
                assert_pack_equals_runs_alone(set_up(make(seed)).problem, 7, seeds=3 + seed % 6)

    def test_at_every_width(self):
        random = np.random.default_rng(0)
        for size in range(1, 20):
            network = layered(size, [(20 - size, "tanh", 0.7), (size + 1, "softmax", 1.0)])
            x, d = random.normal(size=(11, size)), random.uniform(size=(11, size + 1))
            assert_pack_equals_runs_alone(Problem(network, Rule(batch=1 + size % 5, shuffled=True), x, d), 15)

    def test_when_they_converge_at_different_times_or_never(self):
        x, d = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([[0.0], [1], [1], [0]])
        problem = Problem(layered(2, [(2, "tanh", 1.0), (1, "sigmoid", 1.0)]), Rule(rate=1.0, shuffled=True), x, d)
        ends = assert_pack_equals_runs_alone(problem, 4000, goal=0.01)
        assert len(set(ends)) > 3
        assert {status for _, status in ends} == {"converged", "limit"}

    def test_when_some_diverge(self):
        x = np.linspace(-1, 1, 5)[:, None]
        problem = Problem(layered(1, [(2, "linear", 1.0), (1, "linear", 1.0)]), Rule(rate=0.1), x, x)
        assert {status for _, status in assert_pack_equals_runs_alone(problem, 300, spread=2)} == {"diverged", "limit"}


def test_each_entry_point_is_compiled_once_whatever_it_is_given():
    """It also counts whatever the tests before it have asked of the kernel."""
    for spec in random_layered(1, "softmax", "cross_entropy", optimizer="adam"), random_recurrent(1, rate=1):
        setup = set_up(spec)
        problem, w = setup.problem, setup.start.weights.copy()
        trace(problem, setup.start)
        problem.advance(setup.start, np.int32(9), goal=1)
        w.flags.writeable = False
        for x in problem.x.copy(), problem.x.astype(np.float32), np.repeat(problem.x, 2, axis=1)[:, ::2]:
            problem.error(w, x, problem.d.astype(int))
            replace(problem, x=x, rule=Rule(rate=1, momentum=0)).run(setup.start, 3)
    assert sum(not holds_packs(signature) for signature in machine_code.signatures) == 1


@pytest.fixture
def start(tmp_path):
    """Starts a process on a toy package: our decorator, an entry point, and its callee in another file."""
    package = tmp_path / "toy"
    (package / "compiled").mkdir(parents=True)
    shutil.copy(cache.__file__, package / "compiled")
    (package / "step.py").write_text(
        "import numba.extending\n@numba.extending.register_jitable\ndef step(): return 1\n"
    )
    (package / "top.py").write_text(
        "from toy import step\nfrom toy.compiled.cache import entry\n@entry\ndef top(): return step.step()\n"
    )
    script = "import numba; from toy.top import top; print(top(), len(top.stats.cache_hits))"

    def started(**variables):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")} | variables
        command = [sys.executable, "-c", script]
        return subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True)

    return started


def test_the_cache_survives_two_first_starts_and_notices_a_changed_callee(start, tmp_path):
    assert [process.communicate()[0].split()[0] for process in (start(), start())] == ["1", "1"]
    assert start().communicate()[0] == "1 1\n"
    step = tmp_path / "toy" / "step.py"
    step.write_text(step.read_text().replace("return 1", "return 22"))
    assert start().communicate()[0] == "22 0\n"


@pytest.mark.skipif(sys.platform != "linux", reason="moves the user's cache folder as Linux does")
def test_the_core_runs_with_nowhere_to_cache(start, tmp_path):
    blocked = tmp_path / "toy" / "__pycache__"
    blocked.touch()  # a file in place of a folder stops even root
    assert start(NUMBA_CACHE_DIR=str(blocked), XDG_CACHE_HOME=str(blocked)).communicate()[0] == "1 0\n"


def test_a_new_formula_may_use_each_function_that_the_docs_list_and_is_told_of_any_other():
    from numba import njit

    from chalknet.core.compiled.elementwise import elementwise
    from chalknet.teach.formulas.expression import Leaf, evaluate

    def known(z):
        bent = np.maximum(0, z) + np.expm1(np.minimum(0, z)) + np.sqrt(np.abs(z)) + np.log(1 + np.log1p(np.exp(z)))
        return bent + np.tanh(z) + np.sin(z) - np.cos(z) * np.arctan(z)

    def compiled(f):
        def line(Y, Z):
            Y[:] = f(Z)

        elementwise(line)
        return njit(lambda Y, Z: line(Y, Z))

    Y, Z = np.zeros((1, 9)), np.linspace(-2, 2, 9)[None]
    compiled(known)(Y, Z)
    assert pytest.approx(known(Z), rel=1e-12) == Y
    assert [evaluate(known(Leaf(z))) for z in Z[0].tolist()] == pytest.approx(Y[0], rel=1e-12)
    with pytest.raises(NotImplementedError, match=r"np\.square"):
        compiled(np.square)(Y, Z)
    with pytest.raises(NotImplementedError, match=r"np\.square"):
        np.square(Leaf(1.0))
