"""A cache that ends with what it is about. One that only counts its entries keeps large networks and data alive."""

import copy
from collections.abc import Callable
from functools import lru_cache, partial, wraps
from typing import Concatenate, ParamSpec, TypeVar, cast
from weakref import WeakKeyDictionary

Owner = TypeVar("Owner")
P = ParamSpec("P")
T = TypeVar("T")
_RESULTS_EACH = 8


def while_alive(function: Callable[Concatenate[Owner, P], T]) -> Callable[Concatenate[Owner, P], T]:
    """Remembers the function's results for as long as its first argument, which is frozen, is in use."""
    caches: WeakKeyDictionary[Owner, Callable[..., T]] = WeakKeyDictionary()

    @wraps(function)
    def remembered(owner: Owner, /, *args: P.args, **kwargs: P.kwargs) -> T:
        cache = caches.get(owner)
        if cache is None:
            # The function gets a shallow copy: a result that held the owner itself would keep it alive.
            cache = caches.setdefault(owner, lru_cache(_RESULTS_EACH)(partial(function, copy.copy(owner))))
        return cache(*args, **kwargs)

    return cast(Callable[Concatenate[Owner, P], T], remembered)
