"""`logitlab table` and `logitlab generate`"""

import json
import sys
from contextlib import closing
from dataclasses import replace
from typing import Annotated

import typer

from engine import writing
from engine.formats.numbers import parse_count
from engine.formats.tables import WRITERS
from engine.limits import MAX_WRITTEN
from engine.report import report, table_of
from engine.snapshot import Snapshot, take
from models.errors import UserError
from ui.commands.options import Chosen, with_scene_options
from ui.commands.terminal import FetchingReader, note
from ui.views.compose import sheet_of
from ui.views.words import caption, tie_note


@with_scene_options
def table(
    format: Annotated[str, typer.Option(help="text, json, csv, markdown or latex.")] = "text",
    *,
    chosen: Chosen,
) -> None:
    """Print the top tokens, with their logits and shares."""
    format, scene = one_of(format, ["json", *WRITERS]), chosen.scene()
    with closing(FetchingReader(chosen.provider)) as reader:
        snapshots = take(scene, reader.read_scene(scene))
    first = snapshots[0]
    note(tie_note(first.stages))
    if format == "json":
        reports = [report(snapshot, snapshot.rows(scene.rows)) for snapshot in snapshots]
        print(json.dumps(reports[0] if len(reports) == 1 else {"panels": reports}, allow_nan=False))
        return
    if scene.view == "charts":  # A table has room for more rows than a chart.
        numbers = table_of(first, first.rows(scene.rows), caption(scene, snapshots))
    else:
        numbers = sheet_of(scene, snapshots).table()
    if format == "text" and first.draw:
        drawn = f"u = {first.draw.u:.3f} picks {first.tokens.label(first.draw.id)}"
        numbers = replace(numbers, caption=f"{numbers.caption} · {drawn}")
    print(WRITERS[format](numbers), end="")


@with_scene_options
def generate(
    tokens: Annotated[
        str, typer.Option(metavar="N", help="How many to write, unless the text ends first.")
    ] = "20",
    format: Annotated[str, typer.Option(help="text or json.")] = "text",
    *,
    chosen: Chosen,
) -> None:
    """Write on from the prompt, and print the new text."""
    format, scene, count = one_of(format, ["text", "json"]), chosen.scene(), parse_count(tokens)
    if not 0 <= count <= MAX_WRITTEN:
        raise UserError(f"--tokens is {count:,}, but it must be between 0 and {MAX_WRITTEN:,}.")
    if not scene.can_write:
        raise UserError(f"The view {scene.view} has no text to write on. Leave it out.")
    last: Snapshot | None = None
    with closing(FetchingReader(chosen.provider)) as reader:
        for last in writing.generate(scene, reader, count):  # noqa: B007
            pass
    ids = [id for id, _ in last.scene.text_so_far[len(scene.text_so_far) :]] if last else []
    spoken = ids[:-1] if last and last.finished else ids
    text = "".join(span.text for span in writing.spans(last.tokens, spoken)) if last else ""
    if format == "json":
        print(json.dumps({"ids": ids, "text": text}))
    else:  # A model's control characters must not drive the terminal.
        print(
            "".join(c if c >= " " or c in "\n\t" or not sys.stdout.isatty() else ascii(c)[1:-1] for c in text)
        )


def one_of(format: str, formats: list[str]) -> str:
    if format.lower() not in formats:
        raise UserError(f"--format is {format!r}, but it must be one of {', '.join(formats)}.")
    return format.lower()
