"""Small pictures of scenes. Only those in sight are made, one between each two frames."""

from collections import OrderedDict
from contextlib import suppress
from dataclasses import replace

import msgspec
from PySide6.QtCore import QObject, QSize, QTimer, Signal
from PySide6.QtGui import QImage

from engine.look import Look, Size
from engine.reading import queries_of
from engine.scene import Scene
from engine.worker import Answer
from models.errors import UserError
from ui.state.feed import Feed, Queries

KEPT = 100
LAID_OUT = Size(640, 340, 1.6)
Key = tuple[int, str, int]


class Thumbnails(QObject):
    made = Signal()

    def __init__(self, feed: Feed, parent: QObject) -> None:
        super().__init__(parent)
        self._feed = feed
        # By the scene's identity, as hashing a long table of logits is slow. Holding the scene keeps its id.
        self._pictures: OrderedDict[Key, tuple[Scene, QImage | None]] = OrderedDict()
        self._wanted: OrderedDict[Key, Scene] = OrderedDict()
        self._asked: set[Queries] = set()
        self._failed: set[Queries] = set()
        self._timer = QTimer(self, singleShot=True, interval=30)
        self._timer.timeout.connect(self._make_one)
        feed.answered.connect(self._answered)
        feed.emptied.connect(self._start_afresh)

    @property
    def settled(self) -> bool:
        return not (self._wanted or self._asked)

    def picture(self, scene: Scene, colours: str, size: QSize) -> tuple[bool, QImage | None]:
        """Whether it is ready, and the picture if the scene has one."""
        key = id(scene), colours, size.width()
        if key in self._pictures:
            self._pictures.move_to_end(key)
            return True, self._pictures[key][1]
        self._wanted[key] = scene
        self._wanted.move_to_end(key)
        if len(self._wanted) > 12:  # It has scrolled out of sight.
            self._wanted.popitem(last=False)
        if not self._timer.isActive():
            self._timer.start()
        return False, None

    def _make_one(self) -> None:
        for key, scene in list(self._wanted.items()):
            queries = queries_of(scene)
            if self._feed.known(queries) is not None or queries in self._failed:
                self._pictures[key] = self._wanted.pop(key), self._drawn(scene, *key[1:])
                if len(self._pictures) > KEPT:
                    self._pictures.popitem(last=False)
                self._timer.start()
                self.made.emit()
                return
            if queries not in self._asked:
                self._asked.add(queries)
                self._feed.ask(queries, queries, urgent=False)

    def _drawn(self, scene: Scene, colours: str, width: int) -> QImage | None:
        from ui.figures.pages import page_of
        from ui.figures.render import image_of

        look = msgspec.convert({"colours": colours, "title": False, "caption": False}, Look)
        readings = self._feed.known(queries_of(scene))
        with suppress(UserError):
            if readings is not None:
                sheet = page_of(scene.but(rows=min(scene.rows, 6), answer=""), readings, look).sheet
                return image_of(replace(sheet, prompt=""), look, LAID_OUT, width / LAID_OUT.width)
        return None

    def _answered(self, queries: Queries, answer: Answer) -> None:
        if queries in self._asked:
            self._asked.remove(queries)
            if isinstance(answer, Exception):
                self._failed.add(queries)
            self._timer.start()

    def _start_afresh(self) -> None:
        for held in (self._pictures, self._wanted, self._asked, self._failed):
            held.clear()
        self.made.emit()
