"""Fill an assignment's marks into the LMS's own gradebook file, and change nothing else."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from imbteach.course.grading import columns, pages, records
from imbteach.course.grading.assignment import load
from imbteach.course.grading.batch import class_list, tests_digest
from imbteach.course.grading.course import Course
from imbteach.course.grading.files import as_text, number, write
from imbteach.course.grading.people import People
from imbteach.course.grading.repair import listed
from imbteach.course.grading.results import UNFINISHED, Result, gather, maximum
from imbteach.course.grading.roster import Roster, read_roster


@dataclass
class Exported:
    """How many marks went into which column, on what scale."""

    filled: int
    column: str
    most: float
    warnings: list[str]


def _filled(roster: Roster, header: str, marks: dict[int, str]) -> str:
    """Rewrite the rows that get a mark. Every other line stays as it was, byte for byte."""
    text = roster.path.read_bytes().decode("utf-8")
    start = "\ufeff" if text.startswith("\ufeff") else ""
    lines = io.StringIO(text.removeprefix(start), newline="").readlines()
    separator, first = roster.table.attrs["separator"], roster.table.index[0]
    reader = csv.reader(lines, delimiter=separator)
    rows = {}
    for row in reader:
        rows[reader.line_num] = row
    top = max(line for line, row in rows.items() if line < first and "".join(row).strip())
    titles = [title.strip() for title in rows[top]]
    changes = marks if header in titles else {top: header, **marks}
    at = titles.index(header) if header in titles else len(titles)
    names = [i for i, t in enumerate(titles) if re.fullmatch(r"(?i)student|(\w+ )?name", t)]
    out, done = io.StringIO(), 0
    for line, row in rows.items():
        raw, done, new = "".join(lines[done:line]), line, list(row)
        if line in changes or (line > top and any(row) and header not in titles):
            new += [""] * (at + 1 - len(row))
            new[at] = changes.get(line, "")
        new = [
            as_text(cell) if i in names and line > top else cell for i, cell in enumerate(new)
        ]
        if new == row:
            out.write(raw)
            continue
        body = raw.rstrip("\r\n")
        quote_all = body == separator.join('"' + cell.replace('"', '""') + '"' for cell in row)
        quoting: Any = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
        csv.writer(cells := io.StringIO(), delimiter=separator, quoting=quoting).writerow(new)
        out.write(cells.getvalue().removesuffix("\r\n") + raw[len(body) :])
    return start + out.getvalue()


def _warnings(results: list[Result], tests: str) -> list[str]:
    marked = [result for result in results if result.marks is not None]
    groups = {
        "Written answers are unmarked, and count as 0, for": [r for r in marked if r.unmarked],
        "Exported, though the notes ask for review, for": [
            r for r in marked if r.person and r.status == "review"
        ],
        "Not exported, as no single row of the roster fits, for": [
            r for r in marked if not r.person
        ],
        "No mark, as the submission failed, for": [r for r in results if r.status == "failed"],
        "No mark, as nothing was handed in, for": [r for r in results if r.status == "missing"],
        "The tests or limits have changed since 'imbteach grade' ran for": [
            r
            for r in marked
            if r.record and r.record.marked and r.record.marked.tests_digest != tests
        ],
    }
    return [
        f"{what} {len(group)}: {listed([result.student for result in group])}."
        for what, group in groups.items()
        if group
    ]


def export(
    course: Course, name: str, roster_path: Path, out: Path, column: str | None = None
) -> Exported:
    """Write ``out``, and bring the grades file, feedback and report up to date."""
    assignment, roster = load(course, name), read_roster(roster_path)
    kept = roster_path, course.root / "gradebook.db", course.root / "grades" / f"{name}.csv"
    if out.is_dir() or any(out.exists() and p.exists() and out.samefile(p) for p in kept):
        raise ValueError(
            f"{out} must stay as it is. Give --out a new name, such as upload.csv."
        )
    target = columns.choose(roster, name, column)
    with course.locked(name):
        if not (handed_in := records.load(course.state(name))):
            raise ValueError(f"Nothing of {name} has been marked. Run 'imbteach grade' first.")
        results = gather(course, assignment, handed_in, People(roster.people.values()))
        if any(note.text == UNFINISHED for result in results for note in result.notes):
            raise ValueError(f"Grading {name} was cut short. Run 'imbteach grade' again first.")
        totals = {
            r.person.student: r.total for r in results if r.person and r.marks is not None
        }
        if not any(result.person and result.record for result in results):
            raise ValueError(
                f"Nobody in {roster_path.name} matches a submission. Check that it is this "
                "class's gradebook or, from Moodle, this assignment's worksheet."
            )
        ours = maximum(assignment, written=False) + maximum(assignment, written=True)
        most = float(target.most.replace(",", ".")) if target.most else ours
        comma = "," in target.most or (
            roster.table.attrs["separator"] == ";" and "." not in target.most
        )
        marks = {
            line: number(totals[person.student] * most / (ours or 1)).replace(
                ".", "," if comma else "."
            )
            for line, person in roster.people.items()
            if person.student in totals
        }
        write(out, _filled(roster, target.header, marks))
        # The roster given here may be one section's, and the grades file is the whole class's.
        whole_class = class_list(course, name)
        everyone = (
            gather(course, assignment, handed_in, whole_class) if whole_class.all else results
        )
        pages.write_all(course, assignment, everyone)
    warnings = _warnings(results, tests_digest(course, assignment))
    earlier = roster.column(" ".join(target.header.casefold().split()))
    if replaced := [
        roster.people[line].student for line in marks if earlier[line] not in ("", marks[line])
    ]:
        warnings.append(
            f"A mark already in the file was replaced for {len(replaced)}: {listed(replaced)}."
        )
    return Exported(len(marks), target.header, most, warnings)
