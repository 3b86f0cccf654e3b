"""The ready-made lectures, which are ordinary decks."""

from importlib.resources import files

from engine.formats.decks import parse_deck
from engine.scene import Deck

LESSONS = ("output-head", "softmax", "temperature", "sampling")  # In the order in which to teach them.


def lesson(name: str) -> Deck:
    return parse_deck((files("resources") / "lessons" / f"{name}.toml").read_text(encoding="utf-8"), name)
