"""Readable names for tokens, which may hold spaces, control characters or part of a character."""

import unicodedata
from functools import lru_cache
from itertools import groupby

SIGNS = {" ": "␣", "\n": "↵", "\t": "⇥"}
UNSEEN = ("Cc", "Cf", "Co", "Cn", "Zs", "Zl", "Zp")
ESCAPED_BYTES = range(0xDC80, 0xDD00)  # Where "surrogateescape" puts bytes that are not UTF-8.


@lru_cache(maxsize=1024)
def label(piece: bytes) -> str:
    text = piece.decode(errors="surrogateescape")
    parts = []
    for broken, run in groupby(text, lambda character: ord(character) in ESCAPED_BYTES):
        if broken:
            parts.append(f"⟨{''.join(run).encode(errors='surrogateescape').hex(' ').upper()}⟩")
        else:
            parts.extend(map(_visible, run))
    return "".join(parts) or "⟨empty⟩"


def _visible(character: str) -> str:
    if character in SIGNS:
        return SIGNS[character]
    if character == "\N{REPLACEMENT CHARACTER}" or unicodedata.category(character) in UNSEEN:
        return f"⟨U+{ord(character):04X}⟩"
    return character
