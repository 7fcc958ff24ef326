"""REST for the answers to a lecturer's question. The commands `ask` and `reveal` open and close it."""

from pydantic import Field

from chalknet.classroom.questions import Tally
from chalknet.model import Model
from chalknet.refusals import NotFound, Refusal
from chalknet.runs import commands
from chalknet.web.api.routing import AnyRun, OwnRun, api_router
from chalknet.web.live.live_run import Live
from chalknet.web.live.poll import Poll

router = api_router("questions")


class Answer(Model):
    question: commands.Name = Field(description="The run's `sharing.asked.id`.")
    token: str = Field(min_length=16, max_length=64, description="Any random text; the same token replaces its answer.")
    value: float = Field(ge=-1e300, le=1e300)


def _posed(live: Live) -> Poll:
    if live.question is None:
        raise NotFound("question", "no_question")
    return live.question


@router.put("/runs/{id}/question/answer", status_code=204)
async def answer(live: AnyRun, given: Answer) -> None:
    question = _posed(live)
    if given.question != question.id or not live.is_asking:
        raise Refusal("question", "question_closed")
    question.answer(given.token, given.value)
    live.wake_owner()


@router.get("/runs/{id}/question/tally")
async def tally(live: OwnRun) -> Tally:
    return _posed(live).tally()
