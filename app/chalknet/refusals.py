"""The error that every interface raises for what it cannot do, and its kinds by HTTP status."""

from chalknet.messages import Language, Value, say


class Refusal(ValueError):
    """Input that cannot be used. `field` says where, as a dotted path; the message `error.<cause>` says why."""

    status = 422
    because: "Refusal | None" = None
    is_for_lack_of_room = False  # then it says nothing of the input, which must not be taken for damaged

    def __init__(self, field: str, cause: str, /, **values: Value) -> None:
        super().__init__(field, cause)
        self.field, self.cause, self.values = field, cause, values

    def reason(self, language: Language = "en") -> str:
        own = say(language, f"error.{self.cause}", **self.values)
        return f"{own} {self.because.with_field(language)}" if self.because else own

    def with_field(self, language: Language = "en") -> str:
        return f"{self.field}: {self.reason(language)}" if self.field else self.reason(language)

    def without_frames(self) -> "Refusal":
        """For one that has been caught for good. Its frames hold all that they made, and often the refusal too."""
        self.__cause__ = self.__context__ = None
        return self.with_traceback(None)

    def __str__(self) -> str:
        return self.with_field()


class Invalid(Refusal):
    """A value of the wrong type, size or range. The reason alone does not say which value."""


class NoKey(Refusal):
    status = 401


class Forbidden(Refusal):
    status = 403


class NotFound(Refusal):
    status = 404


class Conflict(Refusal):
    status = 409


class TooLarge(Refusal):
    status = 413


class TooOften(Refusal):
    status = 429


class Broken(Refusal):
    """A fault of Chalknet's own, which has been logged."""

    status = 500


class Unavailable(Refusal):
    status = 503


class Damaged(Refusal):
    """One stored item cannot be read. All the others can."""

    status = 410


class CannotStore(Refusal):
    status = 507
