"""Read a student's notebook defensively, and find which of its cells are the instructor's."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from nbformat import NotebookNode
from nbgrader import utils

from imbteach.course.grading.assignment import grade_id

MOST_CELLS = 2000
MOST_SOURCE = 5_000_000


class Cell(NamedTuple):
    """All that is taken from a student's cell: tags, outputs and points are left behind."""

    is_code: bool
    source: str
    grade_id: str
    id: str
    checksum: str


def _field(mapping: Any, *keys: str) -> str:
    for key in keys:
        mapping = mapping.get(key) if isinstance(mapping, dict) else None
    if isinstance(mapping, list):
        mapping = "".join(line for line in mapping if isinstance(line, str))
    text = mapping if isinstance(mapping, str) else ""
    return text.encode("utf-8", "replace").decode("utf-8").replace("\r\n", "\n")


def read_cells(content: bytes) -> list[Cell]:
    """Return a notebook's cells, or raise a ValueError that says what the file is instead."""
    if not content.strip():
        raise ValueError("is empty")
    try:
        notebook = json.loads(content)
    except (ValueError, RecursionError):
        raise ValueError("is not valid JSON, so it is cut short or is not a notebook") from None
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise ValueError("is not a notebook: it has no list of cells")
    cells = [
        Cell(
            _field(cell, "cell_type") == "code",
            _field(cell, "source"),
            _field(cell, "metadata", "nbgrader", "grade_id"),
            _field(cell, "id") or _field(cell, "metadata", "id"),
            _field(cell, "metadata", "nbgrader", "checksum"),
        )
        for cell in notebook["cells"][: MOST_CELLS + 1]
    ]
    if len(cells) > MOST_CELLS or sum(len(cell.source) for cell in cells) > MOST_SOURCE:
        raise ValueError(f"has over {MOST_CELLS} cells or {MOST_SOURCE // 10**6} MB of source")
    return cells


def squeezed(source: str) -> str:
    """Return text without its white space, which editors change."""
    return "".join(source.split())


def places(cells: Sequence[Cell], released: Sequence[NotebookNode]) -> list[int | None]:
    """Give each cell its index in the released notebook: by nbgrader id, cell id or text."""
    by_name = {grade_id(cell): i for i, cell in enumerate(released) if grade_id(cell)}
    by_id = {cell["id"]: i for i, cell in enumerate(released) if "id" in cell}
    found = [by_name.get(cell.grade_id) for cell in cells]
    taken = set(found)
    for position, cell in enumerate(cells):
        if found[position] is None and by_id.get(cell.id) not in taken | {None}:
            found[position] = by_id[cell.id]
            taken.add(found[position])
    by_text = defaultdict(list)
    for i, original in enumerate(released):
        # Untouched answer cells all look alike, so those are left to be found by position.
        if i not in taken and not utils.is_solution(original) and original.source.strip():
            by_text[squeezed(original.source)].append(i)
    for position, cell in enumerate(cells):
        if found[position] is None and (same := by_text.get(squeezed(cell.source))):
            found[position] = same.pop(0)
    return found


class Outline(NamedTuple):
    """What sets an assignment apart: the names of its answer cells, and its fixed text."""

    answers: set[str]
    texts: set[str]

    @classmethod
    def of(cls, released: Sequence[NotebookNode]) -> "Outline":
        """Outline a released notebook."""
        answers = {grade_id(cell) for cell in released if utils.is_solution(cell)}
        texts = {squeezed(cell.source) for cell in released if not utils.is_solution(cell)}
        return cls(answers - {"student_id"}, texts - {""})

    def likeness(self, cells: Sequence[Cell]) -> float:
        """Score from 0 to 3 how much of this assignment is in ``cells``."""
        names = {name for cell in cells for name in (cell.grade_id, cell.id)}
        texts = {squeezed(cell.source) for cell in cells}
        named = len(self.answers & names) / max(len(self.answers), 1)
        return named + 2 * len(self.texts & texts) / max(len(self.texts), 1)
