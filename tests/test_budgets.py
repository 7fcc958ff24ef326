"""The one rule of admission."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chalknet import budgets
from chalknet.budgets import HOST, Budget, Caller
from chalknet.messages import catalogue
from chalknet.refusals import Refusal


def take_all(budget, callers):
    """How many were admitted before the first refusal, and its status."""
    for count, caller in enumerate(callers):
        try:
            budget.take(caller)
        except Refusal as refusal:
            return count, refusal.status
    raise AssertionError("never refused")


def test_a_visitor_gets_three_quarters_an_address_nine_tenths_and_the_host_the_rest():
    budget = Budget("sockets", total=1200, for_guests=1000)
    assert take_all(budget, [Caller("a")] * 2000) == (750, 429)
    assert take_all(budget, [Caller("a", str(n)) for n in range(2000)]) == (150, 503)
    assert take_all(budget, [Caller(str(n)) for n in range(2000)]) == (100, 503)
    assert take_all(budget, [HOST] * 2000) == (200, 503)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("xy"), st.integers(1, 400)), max_size=30))
def test_whoever_holds_less_at_an_address_is_never_refused_first(asks):
    budget = Budget("memory", total=2000, for_guests=1000)
    for address, visitor, amount in asks:
        less, more = sorted((Caller(address, each) for each in "xy"), key=budget.held_by)
        assert budget.refusal(more, amount) or not budget.refusal(less, amount)
        with contextlib.suppress(Refusal):
            budget.take(Caller(address, visitor), amount)
        assert budget.used <= 1000
        assert budget.refusal(HOST, 1000) is None


def test_a_call_holds_the_largest_of_each_need_until_its_last_work_ends():
    memory = Budget("memory", total=100, for_guests=100)
    with budgets.one_call(memory):
        for what, size in (("rows", 30), ("rows", 20), ("answer", 5)):
            budgets.need(what, size)
        with pytest.raises(Refusal) as refused:
            budgets.need("answer", 71)
        let_go = budgets.outlast_call()
    assert (refused.value.status, memory.used) == (413, 35)
    let_go()
    budgets.need("rows", 10**12)
    assert memory.used == 0


@pytest.mark.parametrize("what", ["memory", "runs", "stored", "sockets", "plays", "sweeps", "seats", "answers"])
def test_each_budget_has_its_words(what):
    assert {f"error.{what}_full", f"error.{what}_share"} <= catalogue("en").keys()
