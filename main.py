"""Starts Logit Lab."""

import sys
from pathlib import Path


def main() -> None:
    sys.path.insert(0, str(Path(__file__).parent))
    from ui.commands.start import run

    sys.exit(run(sys.argv[1:]))


if __name__ == "__main__":
    main()
