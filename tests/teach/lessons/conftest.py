from functools import partial

import pytest

from walking import walked


@pytest.fixture(params=[0, 1e-9], ids=["exact", "nudged"])
def walk(request):
    """The second time catches a claim that holds only with one CPU's rounding."""
    return partial(walked, nudge=request.param)
