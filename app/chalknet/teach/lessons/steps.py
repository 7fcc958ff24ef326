"""A lesson's steps: what to look at, what the button does, and what was seen."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from chalknet.model import Model
from chalknet.refusals import Refusal
from chalknet.spec.model import Count, Stop
from chalknet.teach.formulas.notation import Route
from chalknet.teach.outline import Phase
from chalknet.teach.plots import PlotName
from chalknet.teach.why.derivation import Unfolding

# Any language's code, so that a lesson opens where that language's catalogue is not installed.
_Code = Annotated[str, Field(pattern="^[a-z]{2,3}(-[A-Za-z0-9]{2,8}){0,2}$")]
Text = Annotated[dict[_Code, Annotated[str, Field(max_length=4000)]], Field(min_length=1)]
_Word = Annotated[str, Field(pattern="^[a-z0-9_-]{1,40}$")]


class StepChange(Model):
    """How a set-up differs from the lesson's own. Objects are merged key by key, and lists replace."""

    network: dict[str, Any] = Field({})
    training: dict[str, Any] = Field({})
    keep_weights: bool = Field(True, description="The lesson's starting weights stay wherever their links do.")


class StepTraining(Stop):
    """Counted from the run's start. With no condition given, it is the lesson's `stop`."""

    by: Literal["update", "epoch"] = "epoch"
    per_second: float | None = Field(None, ge=0.1, le=1e9, description="Leave out for flat out.")


class StepAction(Model):
    """A place in the lesson: a set-up, and how far its run has got. The button goes there from anywhere."""

    change: StepChange | None = Field(None, description="It holds for later steps too, until one has another.")
    route: Route | None = Field(None, description="It holds for later steps too.")
    compare: bool | Literal["all"] = Field(
        False, description="Compares with the run that the change leaves; `all`, with those already compared as well."
    )
    walk: Phase | Count | None = Field(None, description="A beat of the first update, or a phase's last beat.")
    train: StepTraining | None = None
    unfold: Unfolding | None = Field(None, description="A derivation that the button puts on the board.")

    @model_validator(mode="after")
    def _goes_to_one_place(self) -> Self:
        if self.walk is not None and self.train:
            raise Refusal("train", "step_walks_and_trains")
        return self


class LessonStep(StepAction):
    name: _Word | None = None
    text: Text = Field(description="What to look at.")
    button: Text | None = None
    seen: Text | None = Field(None, description="Shown once the run has got there.")
    watch: PlotName | None = Field(None, description="The plot to make the large one.")
