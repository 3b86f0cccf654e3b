"""Slow work, done in order on one thread beside the window's."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from models.errors import UserError

Result = TypeVar("Result")


class Background(QObject):
    failed = Signal(str)
    _ended = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.pending = 0
        self._closed = False
        self._thread = ThreadPoolExecutor(1, "background")
        self._ended.connect(self._hand_over, Qt.ConnectionType.QueuedConnection)

    def run(self, work: Callable[[], Result], then: Callable[[Result], None] = lambda _: None) -> None:
        """`then` gets the result on the window's thread. A UserError goes to `failed` instead."""
        if not self._closed:
            self.pending += 1
            self._thread.submit(work).add_done_callback(lambda future: self._ended.emit(future, then))

    def close(self) -> None:
        self._closed = True
        self._thread.shutdown(cancel_futures=True)

    def _hand_over(self, future: Future[Any], then: Callable[[Any], None]) -> None:
        self.pending -= 1
        if self._closed:
            return
        try:
            result = future.result()
        except UserError as error:
            self.failed.emit(str(error))
        else:
            then(result)
