"""Shows the parts of a text that would vanish in a table, or act on a terminal."""

import re

_SIGNS = {"\n": "↵", "\t": "⇥"}


def visible(text: str) -> str:
    """A single space between words stays a space."""
    text = re.sub(r"(?<!\S) | (?!\S)", "␣", text)
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else _SIGNS.get(c, f"⟨U+{ord(c):04X}⟩") for c in text)
