"""The real program on a virtual screen, with a window manager, real key presses and a real kill."""

import json
import os
import shutil
import subprocess
import time
import tomllib
from contextlib import ExitStack

import pytest
from PIL import ImageGrab

from tests.program import COMMAND

PROGRAMS = ("Xvfb", "openbox", "xdotool", "xclip")
SKY, CAT = '262\t" the"\t-60.19', '287\t" in"\t-64.15'  # The first rows of two prompts.


def eventually(probe):
    deadline = time.monotonic() + 40
    while not (found := probe()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.1)
    return found


class Screen:
    def __init__(self, stack, home):
        self._stack, self._home, self.environment = stack, home, dict(os.environ, QT_QPA_PLATFORM="xcb")
        server = self._start("Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-noreset")
        self.environment["DISPLAY"] = f":{server.stdout.readline().strip()}"
        self._start("openbox", "--config-file", os.devnull)
        eventually(lambda: self.run("xdotool", "get_num_desktops"))

    def _start(self, *command):
        process = subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE, text=True)
        self._stack.enter_context(process)
        self._stack.callback(process.terminate)
        return process

    def run(self, *command):
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout.strip()

    def launch(self, *arguments):
        process = self._start(*COMMAND, *arguments)
        self.wait_for("Logit Lab")
        return process

    def wait_for(self, title):
        eventually(lambda: title in self.run("xdotool", "getactivewindow", "getwindowname"))

    def keys(self, *keys):
        self.run("xdotool", "key", *keys)

    def shows(self, text):
        """Waits until the table that the app copies holds `text`."""

        def copied():
            self.keys("ctrl+alt+c")
            return text in self.run("xclip", "-o", "-selection", "clipboard")

        return eventually(copied)

    def autosaved(self):
        files = self._home.glob("autosave/*.json")
        return next((tomllib.loads(json.loads(file.read_text())["scene"])["scenes"][0] for file in files), {})


@pytest.fixture
def screen(app_home):
    if missing := [name for name in PROGRAMS if not shutil.which(name)]:
        (pytest.fail if os.environ.get("LOGITLAB_TEST_ALL") == "1" else pytest.skip)(f"no {missing[0]}")
    with ExitStack() as stack:
        yield Screen(stack, app_home)
    assert not (app_home / "logitlab.log").exists()


def test_it_writes_rewinds_and_branches_and_offers_all_that_back_after_a_kill(screen, install_real):
    install_real("distilgpt2")
    app = screen.launch()
    screen.shows(SKY)
    screen.keys("ctrl+l")
    screen.run("xdotool", "type", "The cat sat")
    screen.shows(CAT)
    screen.keys("ctrl+g", "Down", "Return", "ctrl+Return")
    eventually(lambda: len(screen.autosaved().get("written", ())) == 2)
    screen.keys("ctrl+bracketleft", "ctrl+bracketleft", "Down", "Return")
    scene = eventually(lambda: "branches" in (scene := screen.autosaved()) and scene)
    assert [id for id, _ in scene["written"]] == [319] and scene["branches"][0][0][0] == 287
    app.kill()
    app.wait()

    app = screen.launch()
    screen.shows(SKY)
    screen.keys("alt+r")
    eventually(lambda: screen.keys("ctrl+bracketleft") or screen.autosaved() == scene | {"rewind": 0})
    screen.shows(CAT)
    screen.keys("ctrl+q")
    assert app.wait() == 0 and not screen.autosaved()


def test_a_deck_is_presented_full_screen_with_a_clicker(screen, tmp_path):
    scenes = (f'[[scenes]]\nlogits = [["{name}", 1], ["b", 0]]\n' for name in ("first", "second"))
    (tmp_path / "talk.toml").write_text("".join(scenes))
    app = screen.launch(tmp_path / "talk.toml")
    screen.shows("first")
    screen.keys("F5")
    screen.wait_for("Presenting")
    eventually(lambda: "1366x768" in screen.run("xdotool", "getactivewindow", "getwindowgeometry"))
    screen.shows("first")
    screen.keys("Next")
    screen.shows("second")
    screen.keys("b")
    eventually(lambda: ImageGrab.grab(xdisplay=screen.environment["DISPLAY"]).getbbox() is None)
    screen.keys("b", "Prior")
    screen.shows("first")
    screen.keys("Escape")
    screen.wait_for("talk.toml")
    screen.keys("ctrl+q")
    assert app.wait() == 0
