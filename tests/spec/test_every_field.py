"""Every field of every model, and every parameter of every route, is given bad values of each kind."""

import re
from pathlib import Path
from typing import Annotated

import pytest
from fastapi.routing import iter_route_contexts
from pydantic import TypeAdapter, ValidationError

from chalknet.model import Model
from chalknet.spec.faults import fault, refusal_of
from chalknet.web.app import create_app

ROUTES = list(iter_route_contexts(create_app(Path()).routes))
SCALARS = [None, True, -1, 0, 2.5, 10**30, 1e300, float("nan"), "", "?", "x" * 5000, "\ud800"]
BAD = [*SCALARS, [], {}, [None], [["?"]], [0] * 5000, {"?": "?"}, {"en": None}, [{"?": 1}]]


def descendants(model):
    return {each for child in model.__subclasses__() for each in {child, *descendants(child)}}


def errors_of(validate, given):
    try:
        validate(given)
    except ValidationError as invalid:
        return invalid.errors(include_input=False)[:5]
    return []


def check(error, name):
    refusal = refusal_of(error)
    assert refusal.cause != "invalid", f"{name}: give {error['type']} a message in faults.toml"
    assert re.fullmatch(rf"{name}(\.[\w?]+)*", refusal.field), refusal.field
    assert not re.search(r"\b(int|float|str)\b", refusal.field), refusal.field
    assert error["msg"] not in refusal.reason("en") + str(fault(refusal).ctx)
    unquoted = re.sub(r"«.*?»|'.*?'|\^.*\$", "", refusal.reason("ru"))
    assert re.search("[а-я]{3}", unquoted)
    assert not re.search(r"\b(or|should|[Ii]nput)\b|[A-Za-z]+ [A-Za-z]+", unquoted), unquoted


@pytest.mark.parametrize("model", sorted(descendants(Model), key=str), ids=lambda model: model.__name__)
def test_each_field_is_refused_by_its_name_and_in_the_readers_language(model):
    for name in model.model_fields:
        errors = [error for bad in BAD for error in errors_of(model.model_validate, {name: bad})]
        for error in errors:
            if error["loc"][:1] == (name,):
                check(error, name)


def test_so_is_each_parameter_of_a_route():
    def parameters(dependant):
        own = [*dependant.query_params, *dependant.path_params, *dependant.header_params]
        return own + [each for inner in dependant.dependencies for each in parameters(inner)]

    found = [each for route in ROUTES if getattr(route, "dependant", None) for each in parameters(route.dependant)]
    refused = 0
    for parameter in found:
        shape = TypeAdapter(Annotated[parameter.field_info.annotation, parameter.field_info])
        for error in [error for bad in SCALARS for error in errors_of(shape.validate_python, str(bad))]:
            check({**error, "loc": (parameter.name, *error["loc"])}, parameter.name)
            refused += 1
    assert refused > 100


def test_an_error_with_no_message_of_ours_still_shows_none_of_pydantics():
    refusal = refusal_of({"type": "url_parsing", "loc": ("link",), "msg": "Input should be a valid URL"})
    assert refusal.with_field("ru") == "link: Недопустимое значение."
