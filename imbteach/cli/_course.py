"""What the instructor's commands share."""

import argparse
from pathlib import Path


def add_assignment(parser: argparse.ArgumentParser) -> None:
    """Declare the assignment and the course that it is in."""
    parser.add_argument("assignment", metavar="ASSIGNMENT", help="such as hw1_confusion")
    parser.add_argument(
        "--course", type=Path, default=Path(), help="the course folder (default: this one)"
    )


def short(path: Path) -> Path:
    """Return a path from the current folder, if it is inside it."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def printable(text: str) -> str:
    """Keep a student's file name from sending commands to the terminal."""
    return "".join(c if c.isprintable() else "?" for c in text)
