"""Notes, progress bars and models for the commands. Only results go to stdout."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from engine.reading import Query, Reader, Reading
from models import store
from models.catalogue import CATALOGUE
from models.progress import Progress
from ui.views.hints import hints


def note(text: str) -> None:
    if text:
        print(text, file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    from rich import progress as rich
    from rich.console import Console

    columns = rich.TextColumn("{task.description}", markup=False), rich.BarColumn(), rich.TaskProgressColumn()
    with rich.Progress(*columns, rich.TimeRemainingColumn(), console=Console(stderr=True)) as bars:
        tasks: dict[str, rich.TaskID] = {}

        def report(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage)
            bars.update(tasks[stage], completed=done, total=total or None)

        yield report


class FetchingReader(Reader):
    """Fetches a model of the catalogue when it is first wanted, and passes each of the window's hints on once."""

    def __init__(self, provider: str) -> None:
        super().__init__(provider or "auto")
        self._said: set[str] = set()

    def read(self, query: Query) -> Reading:
        try:
            reading = super().read(query)
        except store.MissingModel as missing:
            if missing.name not in CATALOGUE:
                raise
            from models.install import fetch

            entry = CATALOGUE[missing.name]
            note(f"Fetching {entry.title} ({entry.download_bytes / 1e6:,.0f} MB). This happens once.")
            with progress_bar() as progress:
                fetch(entry.name, progress)
            reading = super().read(query)
        said = {"fallback": reading.fallback, **hints(query.prompt, reading)}
        for kind, text in said.items():
            if text and kind not in self._said:
                self._said.add(kind)
                note(text)
        return reading
