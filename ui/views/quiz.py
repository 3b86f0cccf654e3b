"""Hides a figure until the room has guessed."""

from dataclasses import replace

from engine.snapshot import Snapshot
from ui.views.numbers import percent_or_none
from ui.views.sheet import Axis, Bar, Bars, Beside, Block, Formula, Note, Plot, Row, Strip


def concealed(blocks: tuple[Block, ...], everything: bool) -> tuple[Block, ...]:
    """Hide the results. With `everything`, hide the tokens and their logits too."""
    return tuple(
        _concealed(block, everything)
        for block in blocks
        if not (isinstance(block, Note | Formula) and block.tells)
    )


def _concealed(block: Block, everything: bool) -> Block:
    match block:
        case Beside():
            return replace(block, stacks=tuple(concealed(stack, everything) for stack in block.stacks))
        case Plot():
            return replace(block, curves=(), points=(), flags=(), subtitle="")
        case Strip():
            return replace(block, segments=(), pointer=None)
        case Bars():
            rows = tuple(_blank(row, everything) for row in block.rows)
            columns = tuple(
                column
                if column.kind in ("logits", "given") and not everything
                else replace(
                    column,
                    subtitle="",
                    bars=tuple(map(_unknown, column.bars)),
                    axis=Axis(0, 1),
                    kind="result",
                )
                for column in block.columns
            )
            return Bars(rows, columns)
    return block


def _blank(row: Row, everything: bool) -> Row:
    if row.apart:
        return row
    return Row("?", "muted") if everything else row._replace(role="ink", bold=True)


def _unknown(bar: Bar | None) -> Bar | None:
    if bar is None:
        return None
    given = bar.aside if bar.aside.startswith("logit") else ""
    return Bar(None, "?", "cut", "muted", given)


def verdict(snapshot: Snapshot) -> Note:
    """How the room's guess ranks. Its share waits until the bars are shown."""
    tokens, pieces = snapshot.tokens, snapshot.guess
    if not pieces:
        return Note(f"“{snapshot.scene.guess.strip()}” is not among these tokens.", "edit_text", 20)
    labels = [tokens.label(id) for id in pieces]
    subject = (
        labels[0] if len(pieces) == 1 else f"{' + '.join(labels[:8])} is {len(pieces)} tokens. The first"
    )
    share = "" if snapshot.scene.hide else f", with {percent_or_none(snapshot.final.probability[pieces[0]])}"
    rank = snapshot.ranking.ranks[pieces[0]]
    return Note(f"{subject} ranks {rank:,} of {tokens.size:,}{share}.", "edit_text", 20, bold=True)
