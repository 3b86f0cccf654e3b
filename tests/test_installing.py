"""setuptools leaves out what is not listed, without a word."""

import json
import subprocess
import tomllib

import pytest

from tests.program import COMMAND, ROOT

SETUP = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]
FOLDERS = ("engine", "models", "resources", "ui")


def test_every_folder_of_code_is_a_listed_package():
    folders = {file.parent.relative_to(ROOT) for top in FOLDERS for file in (ROOT / top).rglob("*.py")}
    assert set(SETUP["packages"]) == {"logitlab", *(".".join(["logitlab", *path.parts]) for path in folders)}


def test_every_resource_is_packaged():
    resources = ROOT / "resources"
    packaged = {file for kind in SETUP["package-data"]["logitlab.resources"] for file in resources.glob(kind)}
    assert packaged == {file for file in resources.rglob("*.*") if file.suffix not in (".py", ".pyc")}


def test_the_program_runs_from_any_folder_with_its_model_lessons_and_fonts(tmp_path, install_real):
    def run(*arguments):
        return subprocess.run([*COMMAND, *arguments], cwd=tmp_path, capture_output=True, check=True).stdout

    install_real("distilgpt2")
    assert json.loads(run("table", "--format", "json"))["rows"][0]["logit"] == pytest.approx(
        -60.198, abs=2e-3
    )
    run("export", "temperature", "--scene", "1", "-o", "slide.pdf")
    assert b"Inter" in (tmp_path / "slide.pdf").read_bytes()
