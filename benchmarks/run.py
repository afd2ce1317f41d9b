"""Run every benchmark, or those named. Linux only. Exits with 1 if a target is missed."""

import importlib
import sys

from common import missed

if __name__ == "__main__":  # worker processes import this file too
    for name in sys.argv[1:] or [
        "battles",
        "decisions",
        "learning",
        "tuning",
        "league",
        "own_game",
        "kinds",
        "learned",
        "boards",
        "paths",
        "crowds",
        "studio",
        "commands",
        "scale",
    ]:
        print(name)
        importlib.import_module(name).main()
    sys.exit(bool(missed))
