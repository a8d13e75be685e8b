"""Keep nbgrader's gradebook in step, and never lose a mark that a person gave."""

import re
from collections import defaultdict
from typing import Any, NamedTuple

from nbgrader import api, utils
from nbgrader.preprocessors import SaveCells

from imbteach.course.grading.assignment import QUIET, Assignment, grade_id, is_test
from imbteach.course.grading.course import Course
from imbteach.course.grading.records import Marked


class Mark(NamedTuple):
    """One student's mark for one question. ``score`` is None until somebody marks it."""

    score: float | None
    auto: float | None
    most: float
    written: bool
    by_hand: bool
    stale: bool


def _kinds(cell: Any) -> list[type]:
    tests = {api.GradeCell: utils.is_grade, api.SolutionCell: utils.is_solution}
    return [
        kind for kind, test in (tests | {api.TaskCell: utils.is_task}).items() if test(cell)
    ]


def _reshape(book: api.Gradebook, notebook: api.Notebook, assignment: Assignment) -> None:
    """Add and remove questions under existing submissions, which nbgrader refuses to do."""
    cells = {grade_id(c): c for c in assignment.master.cells if _kinds(c) or utils.is_locked(c)}
    wanted = {(kind, name) for name, cell in cells.items() for kind in _kinds(cell)}
    wanted |= {(api.SourceCell, name) for name in cells}
    stored = (*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells)
    present = {(type(cell), cell.name): cell for cell in (*stored, *notebook.source_cells)}
    for kind, name in present.keys() - wanted:
        cell = present[kind, name]
        grades, comments = getattr(cell, "grades", []), getattr(cell, "comments", [])
        if any(g.manual_score is not None or g.extra_credit for g in grades) or any(
            comment.manual_comment for comment in comments
        ):
            book.db.rollback()
            raise ValueError(
                f"The cell {name!r} is gone from {assignment.path.name}, but it has marks or "
                "comments that you gave. Put it back, or first clear them in formgrader."
            )
        for row in (*grades, *comments, cell):
            book.db.delete(row)
    book.db.flush()
    for kind, name in wanted - present.keys():
        cell = kind(name=name, notebook=notebook)
        cell.cell_type, cell.max_score = cells[name].cell_type, 0
        book.db.add(cell)
        for submission in notebook.submissions:
            if kind in (api.GradeCell, api.TaskCell):
                book.db.add(api.Grade(cell=cell, notebook=submission))
            if kind in (api.SolutionCell, api.TaskCell):
                book.db.add(api.Comment(cell=cell, notebook=submission))
    book.db.commit()


def _is_current(notebook: api.Notebook, assignment: Assignment) -> bool:
    stored = {cell.name: cell.source for cell in notebook.source_cells}
    points = {c.name: c.max_score for c in (*notebook.grade_cells, *notebook.task_cells)}
    cells = [c for c in assignment.master.cells if _kinds(c) or utils.is_locked(c)]
    return stored == {grade_id(c): c.source for c in cells} and points == {
        grade_id(c): c.metadata.nbgrader.points for c in assignment.questions
    }


def register(course: Course, assignment: Assignment) -> None:
    """Record the assignment's cells and tests, as ``nbgrader generate_assignment`` does."""
    with course.gradebook() as book:
        for notebook in book.update_or_create_assignment(assignment.name).notebooks:
            if notebook.name != assignment.notebook:
                if notebook.submissions:
                    raise ValueError(
                        f"{assignment.name} has marks for a notebook called "
                        f"{notebook.name}.ipynb. Give the solution that name again."
                    )
                book.remove_notebook(notebook.name, assignment.name)
            elif _is_current(notebook, assignment):
                return
            elif notebook.submissions:
                _reshape(book, notebook, assignment)
    where = {"notebook": assignment.notebook, "assignment": assignment.name}
    resources = {"nbgrader": where | {"db_url": course.folders.db_url}}
    SaveCells(config=course.config, log=QUIET).preprocess(assignment.master, resources)


def save(
    book: api.Gradebook,
    assignment: Assignment,
    student: str,
    name: str,
    marked: Marked,
    before: Marked | None,
) -> None:
    """Store the automatic marks. A person's mark stays, flagged if what they saw has changed."""
    if (row := book.db.get(api.Student, student)) is None:
        book.db.add(row := api.Student(id=student))
    if name and not row.last_name:
        # Formgrader puts names into its pages unescaped, and shows them only in two parts.
        last, comma, first = re.sub(r"[<>]", "", name).partition(", ")
        row.first_name, row.last_name = (first, last) if comma else last.rpartition(" ")[::2]
    where = assignment.notebook, assignment.name, student
    try:
        notebook = book.find_submission_notebook(*where)
    except api.MissingEntry:
        notebook = book.add_submission(assignment.name, student).notebooks[0]
    answers = before.answers if before else marked.answers
    for grade in _rows(book, api.Grade).filter_by(notebook_id=notebook.id):
        grade, question = grade
        auto = marked.scores.get(question)
        changed = auto != grade.auto_score or answers.get(question) != marked.answers.get(
            question
        )
        grade.auto_score = auto
        if grade.manual_score is None:
            grade.needs_manual_grade = auto is None
        elif changed:
            grade.needs_manual_grade = True
    for comment, question in _rows(book, api.Comment).filter_by(notebook_id=notebook.id):
        comment.auto_comment = "No response." if marked.answers.get(question) == "" else None
    book.db.commit()


def _rows(book: api.Gradebook, table: Any) -> Any:
    return book.db.query(table, api.BaseCell.name).filter(table.cell_id == api.BaseCell.id)


def _of_class(book: api.Gradebook, assignment: Assignment, table: Any, *columns: Any) -> Any:
    return (
        book.db.query(api.SubmittedAssignment.student_id, api.BaseCell.name, *columns)
        .select_from(table)
        .join(api.BaseCell, table.cell_id == api.BaseCell.id)
        .join(api.SubmittedNotebook, table.notebook_id == api.SubmittedNotebook.id)
        .join(api.SubmittedAssignment)
        .filter(
            api.SubmittedAssignment.assignment_id == book.find_assignment(assignment.name).id
        )
    )


def marks(book: api.Gradebook, assignment: Assignment) -> dict[str, dict[str, Mark]]:
    """Read every student's marks, by question."""
    notebook = book.find_notebook(assignment.notebook, assignment.name)
    most = {c.name: c.max_score for c in (*notebook.grade_cells, *notebook.task_cells)}
    tests = {grade_id(cell) for cell in assignment.questions if is_test(cell)}
    grade = api.Grade
    columns = grade.score, grade.auto_score, grade.manual_score, grade.needs_manual_grade
    found: dict[str, dict[str, Mark]] = defaultdict(dict)
    for student, name, score, auto, manual, flag in _of_class(
        book, assignment, grade, *columns
    ):
        by_hand = manual is not None
        score = score if by_hand or auto is not None else None
        written = name not in tests
        found[student][name] = Mark(score, auto, most[name], written, by_hand, by_hand and flag)
    return found


def comments(book: api.Gradebook, assignment: Assignment) -> dict[str, dict[str, str]]:
    """Read the comments that people wrote, by student and cell."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    rows = _of_class(book, assignment, api.Comment, api.Comment.manual_comment)
    for student, name, text in rows:
        if text:
            found[student][name] = text
    return found
