"""How long work reports, and how it is stopped."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Takes the stage in plain words, how much is done, and the total (0 if unknown). It may raise Cancelled."""


class Cancelled(Exception):
    """The user stopped the work. Nothing was changed."""


def megabytes(count: float) -> str:
    return f"{count / 1e6:,.0f} MB"


def silent(stage: str, done: int, total: int) -> None:
    """The Progress of work that nobody watches."""


class Tally:
    """Counts the bytes of one stage, which may span several files."""

    def __init__(self, progress: Progress, stage: str, total: int) -> None:
        self._progress, self._stage, self._total = progress, stage, total
        self._done = 0
        self.add(0)

    def add(self, count: int) -> None:
        self._done += count
        self._progress(self._stage, self._done, self._total)
