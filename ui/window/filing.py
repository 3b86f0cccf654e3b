"""The deck's file: new, open, save, the question before work is dropped, and work left by a crash."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QWidget

from engine.formats.decks import read_deck, save_deck
from engine.lessons import LESSONS, lesson
from engine.scene import Deck
from models.errors import UserError
from ui.dialogs import asking
from ui.figures.formats import file_stem
from ui.panels.controls import no_mnemonic
from ui.panels.notice import Notice
from ui.state.autosave import Autosave, Leftover, leftovers
from ui.state.background import Background
from ui.state.document import Document
from ui.state.opening import Opened
from ui.state.settings import remember, settings
from ui.state.work import Work

DECKS = "Decks (*.toml)"
RECENT = 10


class Filing(QObject):
    changed = Signal()
    done = Signal(str)

    def __init__(
        self, window: QWidget, document: Document, background: Background, path: Path | None
    ) -> None:
        super().__init__(window)
        self._window, self._document, self._background = window, document, background
        self.path = path
        self._saved: Deck | None = document.work.deck
        self._untouched: Work | None = document.work
        self._is_lesson = path is None and bool(document.work.deck.scenes)
        self.offer = Notice()
        self.autosave = Autosave(self)
        self.autosave.failed.connect(document.refused)
        document.changed.connect(self._keep)
        self._add_to_recent()

    @property
    def name(self) -> str:
        return self.path.name if self.path else self._document.work.deck.title or "Untitled"

    @property
    def unsaved(self) -> bool:
        """Playing with a lesson's dials is no work to be saved."""
        work = self._document.work
        return work.deck != self._saved or (work.edited and not self._is_lesson)

    def may_drop(self) -> bool:
        if not self.unsaved:
            return True
        answer = asking.choose(self._window, f"Save the changes to {self.name}?", "Save", "Discard")
        return answer == "Discard" or (answer == "Save" and self.save())

    def new(self) -> None:
        if self.may_drop():
            self._begin(Work(self._document.scene.but(title="", notes="", answer="", hide=False)), None)

    def choose_and_open(self) -> None:
        if path := asking.file_to_open(self._window, "Open a deck", f"{DECKS};;All files (*)"):
            self.open(path)

    def open(self, path: Path) -> None:
        self._background.run(lambda: Opened(read_deck(path), path.absolute()), self._take)

    def open_lesson(self, name: str) -> None:
        self._take(Opened(lesson(name)))

    def save(self) -> bool:
        return self._save_to(self.path) if self.path else self.save_as()

    def save_as(self) -> bool:
        stem = self.path.stem if self.path else file_stem(self._document.work.deck.title) or "lecture"
        path = asking.file_to_save(self._window, "Save the deck", f"{stem}.toml", DECKS)
        return path is not None and self._save_to(path)

    def fill_recent(self, menu: QMenu) -> None:
        for place in settings().recent:
            menu.addAction(no_mnemonic(place), partial(self.open, Path(place)))
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)

    def fill_lessons(self, menu: QMenu) -> None:
        for name in LESSONS:
            menu.addAction(lesson(name).title, partial(self.open_lesson, name))

    def offer_leftovers(self) -> None:
        self.offer.hide()
        for leftover in [found for found in leftovers() if found != self.autosave.replaces][:1]:
            text = f"Logit Lab did not close properly on {leftover.when:%d %B at %H:%M}. Its work was kept."
            choices = {
                "&Restore": partial(self._restore, leftover),
                "D&iscard": partial(self._discard, leftover),
            }
            self.offer.tell(text, choices)

    def _take(self, opened: Opened) -> None:
        if self.may_drop():
            work = Work(self._document.scene, opened.deck)
            self._begin(work.at(0) if opened.deck.scenes else work, opened.path)

    def _begin(self, work: Work, path: Path | None, restored: bool = False) -> None:
        self.path, self._saved = path, None if restored and work.deck.scenes else work.deck
        self._is_lesson = path is None and bool(work.deck.scenes) and not restored
        self._add_to_recent()
        self._document.begin(work)

    def _save_to(self, path: Path) -> bool:
        work = self._document.work
        if not work.deck.scenes:
            work = work.added()
        elif work.edited:
            question = "The scene on screen differs from the one in the deck. Which should be saved?"
            if not (answer := asking.choose(self._window, question, "The one on screen", "The deck's")):
                return False
            work = work.updated() if answer == "The one on screen" else work
        try:
            save_deck(work.deck, path)
        except UserError as error:
            self._document.refuse(str(error))
            return False
        self.path, self._saved, self._is_lesson = path, work.deck, False
        self._document.apply(work)
        self._add_to_recent()
        self._keep()
        self.done.emit(f"Saved {path.name}.")
        return True

    def _restore(self, leftover: Leftover) -> None:
        def take(found: tuple[Work, Path | None]) -> None:
            if self.may_drop():
                self._begin(*found, restored=True)
                self.autosave.replaces = leftover
                self.offer_leftovers()

        self._background.run(leftover.read, take)

    def _discard(self, leftover: Leftover) -> None:
        leftover.discard()
        self.offer_leftovers()

    def _keep(self) -> None:
        if self._document.work is not self._untouched:
            self._untouched = None
            self.autosave.keep(self._document.work, self.path)
        self.changed.emit()

    def _add_to_recent(self) -> None:
        if self.path:
            remember(recent=list(dict.fromkeys([str(self.path), *settings().recent]))[:RECENT])
