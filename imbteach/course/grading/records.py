"""What the course remembers of each submission between runs, beside nbgrader's gradebook."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from imbteach.course.grading.files import folder_name, write
from imbteach.course.grading.lms import Sender

FORMAT = 1


class Note(NamedTuple):
    """A remark for the instructor. ``review`` asks for a look at the submission."""

    text: str
    review: bool = False


@dataclass
class Marked:
    """The result of running one file against one version of the tests."""

    file_digest: str
    tests_digest: str
    scores: dict[str, float | None]
    messages: dict[str, str]
    answers: dict[str, str]
    student_ids: list[str]
    notes: list[Note]


@dataclass
class Record:
    """One student's submission. It has a ``file`` to mark or else a ``failure``.

    ``delivery`` fingerprints what the LMS sent; ``corrected`` says that a plain file has since
    taken its place, which the same download must not undo.
    """

    student: str
    sender: Sender
    attempt: str = ""
    delivery: str = ""
    corrected: bool = False
    file: str = ""
    file_digest: str = ""
    failure: str = ""
    notes: list[Note] = field(default_factory=list)
    marked: Marked | None = None

    @property
    def folder(self) -> str:
        """The student's name in the gradebook and in the course's folders."""
        return folder_name(self.student)

    def save(self, state: Path) -> None:
        """Store the record under an assignment's state folder."""
        store(state / "students" / f"{self.folder}.json", asdict(self))


def store(path: Path, content: dict[str, Any]) -> None:
    """Write a state file, stamped with the format."""
    write(path, json.dumps({"format": FORMAT, **content}, indent=1))


def read(path: Path) -> dict[str, Any]:
    """Read a state file, or nothing if there is none."""
    if not path.exists():
        return {}
    try:
        content = json.loads(path.read_bytes())
        stamp = content.pop("format")
    except (ValueError, KeyError):
        raise ValueError(
            f"{path} is damaged. Delete it and run the command again; your own marks are safe."
        ) from None
    if stamp > FORMAT:
        raise ValueError(f"{path} was written by a later imbteach. Upgrade imbteach.")
    return content


def load(state: Path) -> dict[str, Record]:
    """Read all of an assignment's records, by student."""
    found = {}
    for path in sorted(state.glob("students/[!.]*.json")):
        record = Record(**(content := read(path)))
        record.sender = Sender(*content["sender"])
        record.notes = [Note(*note) for note in content["notes"]]
        if content["marked"]:
            record.marked = Marked(**content["marked"])
            record.marked.notes = [Note(*note) for note in content["marked"]["notes"]]
        found[record.student] = record
    return found
