"""An answer that is a file, under a name that any system can save."""

import unicodedata
from urllib.parse import quote

from fastapi import Response

_RESERVED = '\\/:*?"<>|%;'
_NAME_BYTES = 160  # of the 255 that a file's name may have


def _stem(title: str) -> str:
    """Controls, direction marks and whatever a path or a header reads in its own way become spaces."""
    spaced = "".join(" " if sign in _RESERVED or unicodedata.category(sign)[0] == "C" else sign for sign in title)
    short = " ".join(spaced.split()).encode()[:_NAME_BYTES].decode(errors="ignore")
    return short.strip(". -") or "chalknet"


def download(content: str | bytes, media_type: str, title: str, file: str, inline: bool = False) -> Response:
    """It is saved as "title-file". A client that reads only ASCII names gets "chalknet-file" for any other."""
    name = f"{_stem(title)}-{file}"
    plain = name if name.isascii() else f"chalknet-{file}"
    disposition = f"{'inline' if inline else 'attachment'}; filename=\"{plain}\"; filename*=UTF-8''{quote(name)}"
    return Response(content, media_type=media_type, headers={"content-disposition": disposition})
