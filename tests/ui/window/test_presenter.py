import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from engine.lessons import LESSONS, lesson
from engine.scene import Deck, Scene
from tests.ui.driving import enter, press, rows, settle, texts, until

LOGITS = (("blue", 2.0), ("grey", 0.0))
DECK = Deck(
    scenes=(
        Scene(title="One", logits=LOGITS, notes="Say hello."),
        Scene(title="Two", logits=LOGITS, temperature=2.0, hide=True, answer="Blue, still."),
        Scene(title="Three", logits=LOGITS, view="steps", step=4),
        Scene(title="Four", logits=LOGITS),
    )
)


@pytest.fixture
def window(open_window):
    return open_window(DECK)


def present(window):
    press(window, "F5")
    settle(window.presenter)
    return window.presenter


def test_a_deck_is_presented_by_keyboard(window):
    presenter = present(window)
    assert presenter.isFullScreen() and "One" in texts(presenter) and not presenter.script.isVisible()
    press(presenter, "PgDown")
    assert "Two" in texts(presenter) and not {"blue", "73.1%", "Blue, still."} & set(texts(presenter))
    press(presenter, "G")
    QTest.keyClicks(presenter.focusWidget(), "grey")
    press(presenter, "Return")
    assert "grey ranks 2 of 2." in texts(presenter)
    press(presenter, "Space")
    assert {"blue", "73.1%", "Blue, still."} <= set(texts(presenter))  # 1 / (1 + e⁻¹)
    press(presenter, "Right")
    assert "88.1%" not in texts(presenter)
    press(presenter, "Down")
    assert "88.1%" in texts(presenter)  # 1 / (1 + e⁻²), at the last step
    press(presenter, "Space", "Space")
    assert "Four" in texts(presenter)
    press(presenter, "PgUp", "Left")
    assert "Two" in texts(presenter) and "blue" not in texts(presenter)
    QTest.keyClick(presenter.canvas, Qt.Key.Key_Escape)
    until(lambda: window.presenter is None)
    assert window.document.work.index == 1 and window.document.work.deck == DECK


def test_b_blanks_the_screen_and_the_next_click_only_brings_it_back(window):
    presenter = present(window)
    press(presenter, "B")
    image = presenter.grab().toImage()
    assert {image.pixelColor(x, y).name() for x in (5, 400) for y in (5, image.height() - 5)} == {"#000000"}
    press(presenter, "PgDown")
    assert presenter.canvas.isVisible() and "One" in texts(presenter)


def test_playing_with_the_dials_alters_no_scene_and_leaves_the_clicker_working(window):
    presenter = present(window)
    enter(presenter.lectern.sliders["temperature"].field, "0")
    press(presenter, "D")
    assert rows(presenter)["blue"][2] == "100%"
    presenter.lectern.sliders["top_p"].slider.setFocus()
    press(presenter, "Right", "Left")
    assert rows(presenter)["blue"][2] == "88.1%" and window.document.work.deck == DECK


def test_bars_glide_from_one_scene_to_the_next(open_window):
    presenter = present(open_window(Deck(scenes=(DECK.scenes[0], DECK.scenes[0].but(temperature=9.0)))))
    widths = []
    show = presenter.canvas.show_drawing
    presenter.canvas.show_drawing = lambda drawing, theme: (
        widths.append(drawing.bars[2].rect.width),
        show(drawing, theme),
    )
    before = presenter.canvas.drawing.bars[2].rect.width
    presenter.advance()
    until(lambda: presenter.canvas.gliding)
    until(lambda: not presenter.canvas.gliding)
    assert widths[0] == pytest.approx(before) and widths == sorted(widths, reverse=True)
    assert widths[-1] == presenter.canvas.drawing.bars[2].rect.width < before


def test_with_a_second_screen_the_room_sees_only_the_figure(window):
    presenter = present(window)
    presenter.take_screens([QGuiApplication.primaryScreen()] * 2)
    settle(presenter)
    room = presenter.room
    assert room.isFullScreen() and "One" in room.currentWidget().accessibleDescription()
    assert presenter.script.notes.toPlainText() == "Say hello." and presenter.sidebar.isVisible()
    assert not any(room.isAncestorOf(part) for part in (presenter.script, presenter.sidebar))
    presenter.set_blank(True)
    assert room.grab().toImage().pixelColor(9, 9).name() == "#000000" and presenter.canvas.isVisible()
    presenter.take_screens([QGuiApplication.primaryScreen()])  # The cable is pulled.
    assert not room.isVisible() and not presenter.script.isVisible()


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_can_be_stepped_through_before_any_model_is_fetched(open_window, name):
    presenter = present(open_window(lesson(name)))
    for scene in lesson(name).scenes:
        assert presenter.document.scene == scene
        assert (presenter.live.shown is None) == scene.needs_model
        assert any("not on this machine" in text for text in texts(presenter)) == scene.needs_model
        for _ in range(1 + bool(scene.hide) + (5 - scene.step) * (scene.view == "steps")):
            press(presenter, "Space")
