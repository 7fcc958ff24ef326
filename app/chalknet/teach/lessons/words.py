"""A built-in lesson's words. They stand in the catalogues, under `gallery.NAME`, so that they are translated there."""

from collections import defaultdict
from typing import Any

from chalknet.messages import LANGUAGES, own_messages


def words_of(name: str) -> dict[str, Any]:
    """The title, summary, credit and notes, as a lesson file would hold them."""
    prefix = f"gallery.{name}."
    texts: dict[str, dict[str, str]] = defaultdict(dict)
    for language in LANGUAGES:
        for key, text in own_messages(language).items():
            if key.startswith(prefix):
                texts[key.removeprefix(prefix)][language] = text
    notes = [key for key in texts if key.startswith("note.")]
    remarks = [{"beat": int(key.removeprefix("note.")), "text": texts.pop(key)} for key in notes]
    return {**texts, "notes": remarks}
