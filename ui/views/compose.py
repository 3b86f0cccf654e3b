"""The list of views, and the Sheet for a scene."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace

from engine.scene import Scene, View
from engine.snapshot import Snapshot
from ui.views import curves, draws, head, ideas, pipeline, steps, tail
from ui.views.compare import compare
from ui.views.passage import passage
from ui.views.quiz import concealed, verdict
from ui.views.sheet import Block, Body, Moment, Note, Sheet
from ui.views.words import BLANK, caption, one_line

VIEW_GROUPS: dict[str, dict[View, str]] = {
    "Sampling": {
        "charts": "Logits to draw",
        "draws": "Many draws",
        "stages": "Stage by stage",
        "tail": "The whole tail",
        "compare": "Side by side",
    },
    "Softmax": {
        "steps": "Step by step",
        "whole": "One bar of 100%",
        "shift": "Add a constant",
        "ratio": "A gap is a ratio",
        "exponential": "Why the exponential",
        "curves": "Shares over T",
    },
    "Inside the model": {
        "toy-head": "Toy output head",
        "head": "Real output head",
        "cost": "Cost of the head",
        "attention": "Attention",
    },
}
VIEW_TITLES = {view: title for group in VIEW_GROUPS.values() for view, title in group.items()}

_BODIES: dict[View, Callable[[Snapshot, Moment], Body]] = {
    "charts": pipeline.charts,
    "draws": draws.many_draws,
    "stages": pipeline.stages,
    "tail": tail.tail,
    "steps": steps.steps,
    "whole": ideas.whole,
    "shift": ideas.shifted,
    "ratio": ideas.ratio,
    "exponential": ideas.exponential,
    "curves": curves.curves,
    "toy-head": head.toy_head,
    "head": head.real_head,
    "cost": head.cost,
    "attention": pipeline.attention,
}
AT_REST = Moment()


def sheet_of(scene: Scene, snapshots: Sequence[Snapshot], moment: Moment = AT_REST) -> Sheet:
    first = snapshots[0]
    body = (
        compare(scene, snapshots, moment) if scene.view == "compare" else _BODIES[scene.view](first, moment)
    )
    blocks: list[Block] = list(concealed(body.blocks, scene.hide is True) if scene.hide else body.blocks)
    prompt = body.heading or _with_blank(scene)
    if first.written and not body.heading:
        prompt = ""
        blocks.insert(0, passage(first))
    if scene.guess.strip():
        blocks.append(verdict(first))
    if scene.answer and not scene.hide:
        blocks.append(Note(one_line(scene.answer), "winner", 20, bold=True))
    if scene.title and body.heading and scene.view != "attention":
        prompt = ""
    source = caption(scene, snapshots)
    return Sheet(
        one_line(scene.title), prompt, tuple(blocks), source, lambda: replace(body.table(), caption=source)
    )


def _with_blank(scene: Scene) -> str:
    if not scene.prompt:
        return f"⟨start of text⟩ {BLANK}" if scene.needs_model else ""
    text = one_line(scene.prompt[-500:])
    last_letter = next((c for c in reversed(text) if c.isalpha()), "a")
    # The mark keeps the blank at the end of right-to-left text, which is its left.
    return f"{text} {BLANK}" + "\u200f" * (unicodedata.bidirectional(last_letter) in ("R", "AL"))
