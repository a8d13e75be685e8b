"""Run the command line as ``python -m imbteach``."""

import sys

from imbteach.cli import main

if __name__ == "__main__":
    sys.exit(main())
