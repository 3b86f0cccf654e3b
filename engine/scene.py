"""A Scene is all that the user chose. Its fields are a deck's keys and the commands' options."""

from typing import Any, Literal

import msgspec

Token = str | int
"""A token's text, or its id where text cannot name it."""

TypedLogits = tuple[tuple[str, float], ...]

Text = tuple[tuple[int, float], ...]
"""Written tokens: the id of each, and the share that softmax at T = 1 gave it."""

View = Literal[
    "charts", "draws", "stages", "tail", "compare",
    "steps", "whole", "shift", "ratio", "exponential", "curves",
    "toy-head", "head", "cost", "attention",
]  # fmt: skip
Source = Literal["model", "typed", "toy-head", "attention"]
Hiding = bool | Literal["shares", "kept"]
Chart = Literal["logits", "softmax", "kept"]
StageName = Literal["temperature", "top_k", "top_p", "min_p", "typical_p"]
Varied = Literal[
    "temperature", "top_k", "top_p", "min_p", "typical_p",
    "repetition_penalty", "frequency_penalty", "presence_penalty",
    "order", "prompt", "model", "shift",
]  # fmt: skip

ORDERS: dict[str, tuple[StageName, ...]] = {
    "transformers": ("temperature", "top_k", "top_p", "min_p", "typical_p"),
    "llama.cpp": ("top_k", "typical_p", "top_p", "min_p", "temperature"),
    "vllm": ("temperature", "min_p", "top_k", "top_p", "typical_p"),
}
CHART_TITLES: dict[Chart, str] = {"logits": "Logits", "softmax": "Softmax", "kept": "After the filters"}
LAST_STEP = 5


class Scene(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    title: str = ""
    notes: str = ""
    answer: str = ""  # Shown once nothing is hidden.

    # The source. With typed logits, the prompt is only a heading.
    prompt: str = ""
    logits: TypedLogits | None = None
    model: str = "distilgpt2"
    edits: tuple[tuple[Token, float], ...] = ()  # Added to a token's logit; -inf bans it.
    pins: tuple[Token, ...] = ()

    # The dials.
    temperature: float = 1.0
    top_k: int = 0
    top_p: float = 1.0
    min_p: float = 0.0
    typical_p: float = 1.0
    repetition_penalty: float = 1.0
    frequency_penalty: float = 0.0
    presence_penalty: float = 0.0
    order: str = "transformers"  # A key of ORDERS, or stage names with commas between them.

    # The dice, and the text that they wrote.
    seed: int = 0
    draw: int = 0  # Draws made for the next token; the last one is shown.
    used: int = 0  # Random numbers spent on writing.
    written: Text = ()
    branches: tuple[Text, ...] = ()
    rewind: int | None = None  # Look at the moment when only this many tokens were written.

    # What is shown.
    view: View = "charts"
    rows: int = 10
    charts: tuple[Chart, ...] = ("logits", "softmax", "kept")
    after: StageName | None = None
    whole_axis: bool = False
    hide: Hiding = False
    guess: str = ""

    # Settings of single views.
    draws: int = 1000
    tail_k: int = 50
    tail_draws: int = 100
    compare: Varied = "temperature"
    values: tuple[float | str, ...] = (0.5, 1.0, 2.0)
    step: int = LAST_STEP
    shift: float = 0.0
    focus: tuple[Token, ...] = ()
    vectors: tuple[tuple[str, float, float], ...] = (
        ("blue", 2.0, 0.6),
        ("grey", 1.1, 1.6),
        ("falling", -1.0, 1.7),
        ("tuba", -1.6, -1.2),
    )
    hidden_state: tuple[float, float] = (1.6, -0.3)
    d_model: int = 4096
    vocabulary: int = 128_000
    layer: int = 1
    head: int = 1

    def but(self, **changes: Any) -> "Scene":
        return msgspec.structs.replace(self, **changes)

    @property
    def stage_order(self) -> tuple[StageName, ...]:
        """The stages that `order` names, then any that it leaves out."""
        if self.order in ORDERS:
            return ORDERS[self.order]
        named = self.order.split(",")
        return tuple(
            sorted(ORDERS["transformers"], key=lambda s: named.index(s) if s in named else len(named))
        )

    @property
    def text_so_far(self) -> Text:
        return self.written[: self.rewind]

    @property
    def source(self) -> Source:
        """Where the logits come from. Some views settle that themselves."""
        if self.view in ("toy-head", "attention"):
            return self.view
        about_a_model = self.view == "head" or (
            self.view == "compare" and self.compare in ("model", "prompt")
        )
        return "model" if about_a_model or self.logits is None else "typed"

    @property
    def needs_model(self) -> bool:
        return self.source in ("model", "attention")

    @property
    def can_write(self) -> bool:
        return self.source in ("model", "typed") and self.view != "compare"

    @property
    def panels(self) -> tuple["Scene", ...]:
        """The scenes that a comparison sets side by side. Any other scene is its own one panel."""
        if self.view != "compare":
            return (self,)
        base = self
        if self.compare in ("model", "prompt"):  # Written ids follow one prompt in one vocabulary.
            base = base.but(written=(), rewind=None)
        if self.compare == "model":  # Only text names a token in every vocabulary.
            base = base.but(edits=(), focus=(), pins=tuple(pin for pin in self.pins if isinstance(pin, str)))
        kind = type(getattr(Scene(), self.compare))
        return tuple(base.but(**{self.compare: kind(value)}) for value in self.values)


class Deck(msgspec.Struct, frozen=True, kw_only=True):
    title: str = ""
    scenes: tuple[Scene, ...] = ()
