"""The command that starts the program under test: this checkout's, unless CI names an installed one."""

import os
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
INSTALLED = os.environ.get("LOGITLAB_TEST_COMMAND")
COMMAND = [INSTALLED] if INSTALLED else [sys.executable, str(ROOT / "main.py")]
