"""Where the app keeps models, settings, autosaves and its log."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    chosen = os.environ.get("LOGITLAB_HOME")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("logitlab", appauthor=False)
