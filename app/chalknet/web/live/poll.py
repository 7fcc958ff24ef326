"""A question that is open to a class, with the answers so far."""

from dataclasses import dataclass, field

from chalknet import limits
from chalknet.classroom import questions
from chalknet.refusals import TooLarge


@dataclass(frozen=True)
class Poll(questions.Question):
    answers: dict[str, float] = field(default_factory=dict)  # by the browser's own random token

    def answer(self, token: str, value: float) -> None:
        if token not in self.answers and len(self.answers) >= limits.SOCKETS:
            raise TooLarge("token", "too_many_answers", limit=limits.SOCKETS)
        self.answers[token] = value

    def tally(self) -> questions.Tally:
        return questions.tally(self, self.answers.values())
