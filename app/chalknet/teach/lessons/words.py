"""A built-in lesson's words. They stand in the catalogues, under `gallery.NAME`, so that they are translated there."""

from collections import defaultdict
from typing import Any

from chalknet.messages import LANGUAGES, own_messages


def _texts(prefix: str) -> dict[str, dict[str, str]]:
    texts: dict[str, dict[str, str]] = defaultdict(dict)
    for language in LANGUAGES:
        for key, text in own_messages(language).items():
            if key.startswith(prefix):
                texts[key.removeprefix(prefix)][language] = text
    return dict(texts)


def with_words(name: str, written: dict[str, Any]) -> dict[str, Any]:
    """A file of the gallery, with the texts that a teacher's own file would hold."""
    prefix = f"gallery.{name}."
    own = {key: text for key, text in _texts(prefix).items() if "." not in key}
    notes = [{"beat": int(beat), "text": text} for beat, text in _texts(f"{prefix}note.").items()]
    steps = [step | _texts(f"{prefix}{step['name']}.") for step in written.get("steps", [])]
    return written | own | {"notes": notes, "steps": steps}
