"""Which run this is, whose it is, and what it branched from."""

from dataclasses import dataclass

from chalknet.runs import keys


@dataclass(frozen=True)
class Owner:
    key: str = ""  # of the desk that the run was made at; it opens the run as the run's own key does
    is_host: bool = True


@dataclass(frozen=True)
class Identity:
    id: str
    key: str
    owner: Owner
    family: str  # the id of the first run of its descent
    parent: str | None = None
    started_from: int = 0  # if a change started it again: the parent's update whose weights it took

    @staticmethod
    def new(started_from: int = 0) -> "Identity":
        run_id = keys.new_id()
        return Identity(run_id, keys.new_key(), Owner(), family=run_id, started_from=started_from)

    def branch(self, started_from: int) -> "Identity":
        """That of a new run of the same descent."""
        return Identity(keys.new_id(), keys.new_key(), self.owner, self.family, self.id, started_from)

    def is_opened_by(self, key: str | None) -> bool:
        return keys.opens(key, self.key) or keys.opens(key, self.owner.key)

    def check_key(self, key: str | None, missing: str = "no_key") -> None:
        if not self.is_opened_by(key):
            keys.check(key, self.key, missing)
