"""The page's typeface, carried inside a handout so that it asks for nothing."""

import base64
import re
from functools import cache

from chalknet import folders


def _data_url(found: re.Match[str]) -> str:
    return f"url(data:font/woff2;base64,{base64.b64encode((folders.STATIC / found[1]).read_bytes()).decode()})"


@cache
def _faces() -> list[str]:
    return re.findall(r"@font-face\s*\{.*?\}", (folders.STATIC / "fonts.css").read_text("utf-8"), re.DOTALL)


@cache
def _embedded(face: str) -> str:
    return re.sub(r'url\("?([^")]+)"?\)', _data_url, face)


@cache
def _letters(face: str) -> re.Pattern[str]:
    """Matches a character of the face's unicode-range. The bundler may write U+0000-00FF as U+??."""
    ranges = re.findall(r"U\+([\dA-F?]+)(?:-([\dA-F]+))?", face, re.IGNORECASE)
    ends = [(int(first.replace("?", "0"), 16), int((last or first).replace("?", "F"), 16)) for first, last in ranges]
    return re.compile("[" + "".join(f"\\U{first:08x}-\\U{last:08x}" for first, last in ends) + "]")


def with_fonts(document: str) -> str:
    """An HTML or SVG document, with the faces that it needs at the head of its first <style>."""
    characters, has_bold = "".join(set(document)), "<b>" in document
    faces = [face for face in _faces() if _letters(face).search(characters) and (has_bold or "-600-" not in face)]
    return document.replace("<style>", "\n".join(["<style>", *map(_embedded, faces)]), 1)
