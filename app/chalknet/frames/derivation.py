"""The derivation that is unfolded on the board. All its steps are sent at once, so unfolding needs no round trip."""

from chalknet.frames.view import Screen
from chalknet.teach.why.ways import Derivation, derive


def derivation(screen: Screen) -> Derivation | None:
    shown, topic = screen.shown, screen.topic
    if topic is None:
        return None
    sample = shown.moment.update(screen.notation).sample(shown.outline.spot(shown.beat).slot)
    return derive(sample, topic, screen.view.digits) if sample.update.trace.finite else None
