"""Write the grades file, each student's feedback page and the class report."""

import re
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jinja2
from nbgrader import utils

from imbteach.concepts.homework.feedback import UNANSWERED, read_mistake
from imbteach.course.grading.assignment import Assignment, grade_id, is_test
from imbteach.course.grading.course import Course
from imbteach.course.grading.files import number, write
from imbteach.course.grading.results import Result, as_csv, maximum

_NOT_MISCONCEPTIONS = {"unanswered", "blank_id"}
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    trim_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters.update(
    number=number,
    words=lambda name: re.sub(r"^q(?=\d)", "", name).replace("_", " "),
    # After the deadline, it is too late to be told to write an answer and run its check.
    untagged=lambda text: re.sub(r" \[[a-z0-9_]+\]\Z", "", text).removesuffix(
        f"\n{UNANSWERED.hint}"
    ),
)


@dataclass
class _Section:
    """The answers and marked cells under one heading of the notebook."""

    title: str
    answers: list[str] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)


def _sections(assignment: Assignment) -> list[_Section]:
    sections = [_Section("")]
    for cell in assignment.released.cells:
        prose = cell.cell_type == "markdown" and not utils.is_solution(cell)
        if prose and (headings := re.findall(r"(?m)^#+ +(.+)", cell.source)):
            title = re.sub(r"[*`$]| \([^()]*marks?\b[^()]*\)$", "", headings[-1])
            sections.append(_Section(title))
        if utils.is_solution(cell) and sections[-1].questions:
            sections.append(_Section(""))
        if utils.is_solution(cell) or utils.is_task(cell):
            sections[-1].answers.append(grade_id(cell))
        if (utils.is_grade(cell) or utils.is_task(cell)) and cell.metadata.nbgrader.points:
            sections[-1].questions.append(grade_id(cell))
    return [section for section in sections if section.answers or section.questions]


def _misconceptions(results: list[Result]) -> list[dict[str, Any]]:
    students, questions, hints = defaultdict(set), defaultdict(set), {}
    for result in results:
        assert result.record and result.record.marked
        for question, message in result.record.marked.messages.items():
            if (found := read_mistake(message)) and found[0] not in _NOT_MISCONCEPTIONS:
                name, hints[found[0]] = found
                students[name].add(result.student)
                questions[name].add(question)
    return [
        {
            "name": n,
            "hint": hints[n],
            "students": len(students[n]),
            "where": sorted(questions[n]),
        }
        for n in sorted(students, key=lambda name: (-len(students[name]), name))
    ]


def _report(assignment: Assignment, everyone: list[Result]) -> str:
    results = [result for result in everyone if result.marks is not None]
    waiting = sum(result.unmarked for result in results)
    most = maximum(assignment, written=False) + (
        0 if waiting else maximum(assignment, written=True)
    )
    totals = [(r.score(written=False) or 0) if waiting else r.total for r in results]
    tenths = Counter(min(max(int(10 * total / most), 0), 9) for total in totals if most)
    questions = []
    for cell in (cell for cell in assignment.questions if cell.metadata.nbgrader.points):
        marks = [(result.marks or {}).get(grade_id(cell)) for result in results]
        # Until a written question is marked, only its blank answers have a score.
        pending = sum(mark is not None and mark.score is None for mark in marks)
        shares = [m.score / m.most for m in marks if m and m.most and m.score is not None]
        questions.append(
            {
                "name": grade_id(cell),
                "written": not is_test(cell),
                "pending": pending,
                "mean": statistics.fmean(shares) if shares else 0,
                "full": sum(share >= 1 for share in shares) / max(len(shares), 1),
            }
        )
    return _TEMPLATES.get_template("report.html").render(
        assignment=assignment.name,
        statuses=Counter(result.status for result in everyone),
        marked=len(results),
        waiting=waiting,
        most=most,
        mean=statistics.fmean(totals or [0]),
        median=statistics.median(totals or [0]),
        tenths=[tenths[tenth] for tenth in range(10)],
        questions=questions,
        misconceptions=_misconceptions(results),
    )


def write_all(
    course: Course, assignment: Assignment, results: list[Result]
) -> tuple[Path, Path]:
    """Write everything from the marks as they now stand. Return the grades file and report."""
    page, sections = _TEMPLATES.get_template("feedback.html"), _sections(assignment)
    most = maximum(assignment, written=False) + maximum(assignment, written=True)
    for result in results:
        if record := result.record:
            html = page.render(
                assignment=assignment.name,
                result=result,
                work=record.marked,
                sections=sections,
                most=most,
            )
            folder = course.folder("feedback", assignment.name, record.folder)
            write(folder / f"{assignment.name}.html", html)
    grades = course.root / "grades" / f"{assignment.name}.csv"
    report = grades.with_name(f"{assignment.name}_report.html")
    write(report, _report(assignment, results))
    write(grades, as_csv(assignment, results))
    return grades, report
