import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from models import store
from models.errors import UserError
from models.install import add
from models.progress import Cancelled
from tests.tiny_models import write_tiny

ROOT = Path(__file__).parents[2]
PAUSING_INSTALL = """
import sys
from models.install import add

def progress(stage, done, total):
    if stage == sys.argv[2] and done:
        print(flush=True)
        sys.stdin.read()

add(sys.argv[1], progress)
"""


def paused_install(source, stage):
    """Another process, stopped in the middle of `stage` until its stdin closes."""
    command = [sys.executable, "-c", PAUSING_INSTALL, source, stage]
    process = subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert process.stdout.readline()
    return process


@pytest.mark.parametrize("stage", ["Contacting the hub", "Downloading", "Converting", "Checking"])
def test_a_cancel_at_any_stage_leaves_the_store_as_it_was(hub, stored, stage):
    def progress(now, done, total):
        if now == stage and done:
            raise Cancelled

    add("someone/Tiny")
    before = stored()
    with pytest.raises(Cancelled):
        add("someone/Tiny", progress)
    assert stored() == before


def test_a_killed_install_leaves_the_old_model_and_no_litter(tiny, stored):
    add(str(tiny))
    before = stored()
    with paused_install(write_tiny(tiny, seed=1), "Converting") as process:
        assert store.listing()[-1].state == "ready"
        assert stored() != before
        with pytest.raises(UserError, match="while a model is being installed"):
            store.remove("tiny")
        process.kill()
    assert store.listing()[-1].state == "ready"
    assert stored() == before


def test_a_second_install_waits_for_the_first(tiny, stored):
    stages = []
    with paused_install(tiny, "Converting") as process:

        def progress(stage, done, total):
            stages.append(stage)
            process.stdin.close()

        assert add(str(tiny), progress) == "tiny"
    assert (process.returncode, stages[0]) == (0, "Waiting for another install")
    store.verify("tiny")
    assert {path.split("/")[0] for path in stored()} == {"tiny"}


def test_the_old_copy_comes_back_if_the_new_one_cannot_be_moved_in(tiny, stored, monkeypatch):
    add(str(tiny))
    before, rename = stored(), Path.rename

    def failing(path, target):
        if path.name == "built":
            raise OSError(errno.EIO, os.strerror(errno.EIO))
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", failing)
    with pytest.raises(UserError, match="Nothing was changed"):
        add(str(write_tiny(tiny, seed=1)))
    assert stored() == before


def test_too_little_space_is_found_before_the_weights_are_downloaded(hub, stored, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=5_000_000))
    with pytest.raises(UserError, match=r"Tiny needs \d+ MB .* has 5 MB free"):
        add("someone/Tiny")
    assert not [path for method, path, _ in hub.requests if method == "GET" and "safetensors" in path]
    assert stored() == {}


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_disk_that_fills_up_midway_says_so_and_keeps_the_old_model(tiny, stored):
    add(str(tiny))
    before = stored()

    def fill_up(stage, done, total):
        weights = store.folder_of("tiny").parent / ".workbench/built/weights.bin"
        if not weights.is_symlink():
            weights.symlink_to("/dev/full")

    with pytest.raises(UserError, match="No space left on device"):
        add(str(tiny), fill_up)
    assert stored() == before


def test_another_model_of_the_same_name_gets_a_name_of_its_own(tmp_path):
    assert add(str(write_tiny(tmp_path / "a/My Model!"))) == "my-model"
    assert add(str(write_tiny(tmp_path / "b/My Model!", seed=1))) == "my-model-2"
    assert add(str(write_tiny(tmp_path / "b/My Model!", seed=2))) == "my-model-2"
    assert add(str(write_tiny(tmp_path / "gpt2"))) == "gpt2-2"
    assert add(str(write_tiny(tmp_path / "模型"))) == "model"
    assert (store.title_of("my-model"), store.title_of("model")) == ("My Model!", "模型")


@pytest.mark.parametrize("source", ["", "nothing", "no/such/folder", "a\0b", "x" * 5000])
def test_a_source_that_is_nothing_is_refused(source):
    with pytest.raises(UserError, match=r"not a pack, a folder, or a hub name|cannot be read as a path"):
        add(source)
