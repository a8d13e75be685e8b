"""Run your homework from a clean start, and list what needs attention before you hand it in."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument(
        "notebook",
        type=Path,
        metavar="NOTEBOOK",
        help="your saved assignment; it is not changed",
    )


def run(args: argparse.Namespace) -> int:
    """Check and report: 0 if all is well, 1 if not."""
    from imbteach.course.check import check_notebook

    report = check_notebook(args.notebook)
    sections = {
        "Damaged": report.damaged,
        "Unanswered": report.unanswered,
        "Failing": report.failing,
        "Notes": report.notes,
    }
    for title, lines in sections.items():
        if lines:
            print(f"{title}:", *(line.replace("\n", "\n    ") for line in lines), sep="\n  ")
    if report.damaged:
        print(
            "To mend damage, paste your answers' text into a fresh copy of the assignment. "
            "Get one from your instructor, or rename this file and run `imbteach start` again."
        )
    if report.all_is_well:
        print(
            "Ready to hand in: every question is answered, and the visible checks pass. "
            "Hidden tests decide the marks."
        )
        return 0
    print("Not ready yet. Save the notebook before you check it again.")
    return 1
