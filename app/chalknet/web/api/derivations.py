"""REST for why a delta or a gradient is what it is."""

from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, Field

from chalknet.messages import Language, localise, say
from chalknet.teach.why.derivation import Place, Topic, Way
from chalknet.teach.why.ways import derive
from chalknet.web.api.readings import At, Digits, Slot, update_in
from chalknet.web.api.routing import api_router, slow

router = api_router("reading a run")


class DerivedStep(BaseModel):
    sentence: str
    lines: list[str]
    values: list[float]


class Derived(BaseModel):
    sample: int = Field(description="The row of the data, from 0.")
    ways: list[Way] = Field(description="All the ways that this place can be derived in.")
    chain: str | None = Field(description="Of the way `chain`: all its factors in one line.")
    steps: list[DerivedStep]


@router.get("/runs/{id}/derivation")
@slow
def derivation(
    shown: At,
    place: Annotated[Place, Query(examples=["p0"])],
    slot: Slot,
    way: Way = "chain",
    language: Language = "en",
    digits: Digits = 3,
) -> Derived:
    """The chain rule for a parameter, a neuron or an input; a neuron's gates; or a parameter nudged."""
    found = derive(update_in(shown, None).sample(slot), Topic(place=place, way=way), digits)
    steps = [
        DerivedStep(
            sentence=say(language, step.sentence, **step.values),
            lines=[localise(line.text(), language) for line in step.lines],
            values=[line.value for line in step.lines],
        )
        for step in found.steps
    ]
    chain = localise(found.chain.total.text(), language) if found.chain else None
    return Derived(sample=found.sample, ways=found.ways, chain=chain, steps=steps)
