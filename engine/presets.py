"""Typed logits to begin from."""

from functools import cache
from importlib.resources import files

import msgspec

from engine.scene import TypedLogits

FIRST_PROMPT = "The sky is"


@cache
def presets() -> dict[str, TypedLogits]:
    return msgspec.toml.decode(
        (files("resources") / "presets.toml").read_bytes(), type=dict[str, TypedLogits]
    )


def toy_logits() -> TypedLogits:
    return next(iter(presets().values()))
