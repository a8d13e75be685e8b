"""Run one repaired notebook, and have nbgrader score it."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import nbformat
from nbgrader import utils

from imbteach.concepts.homework.variant import normalise_id
from imbteach.course.grading import sanitise
from imbteach.course.grading.assignment import Assignment, grade_id, is_test
from imbteach.course.grading.files import digest
from imbteach.course.grading.recognise import read_cells
from imbteach.course.grading.records import Marked, Note
from imbteach.course.grading.repair import Repaired, Slot, listed, repair
from imbteach.course.grading.running.launcher import Launcher
from imbteach.course.grading.running.session import Code, Error, Ran, run_cells

_ASK_ID = Code("print(globals().get('STUDENT_ID') or '', end='')")
_TROUBLES = {
    "ExitCalled": "called exit()",
    "PermissionError": "was refused a file, the network or a new process",
    "MemoryError": "ran out of memory",
    "ModuleNotFoundError": "imports a package that is not installed here",
}


def _message(error: Error, test: bool) -> str:
    """Word an error for the student. Only an instructor's own words come out of a test."""
    if error.name == "NotImplementedError":
        return "There is no answer here." if test else ""
    if error.name == "Stopped":
        return error.message
    if not test:
        return f"This cell stopped with {error.name}: {error.message}"
    if not error.assertion:
        return f"The check stopped with {error.name}."
    return error.message if error.origin == "test" and error.message else "A check failed."


def _credit(ran: Ran, points: float) -> list[dict[str, Any]]:
    """Give nbgrader a test's last value in the one form that it reads correctly."""
    if ran.error or ran.credit is None:
        return []
    credit = ran.credit if 0 <= ran.credit <= points else 0.0
    if ran.credit > points:
        ran.trouble = f"gave {ran.credit:g} marks out of {points:g}, so it got none"
    result = {"data": {"text/plain": repr(credit)}, "metadata": {}, "execution_count": None}
    return [{"output_type": "execute_result", **result}]


def _claimed_ids(repaired: Repaired, at_end: Ran) -> list[str]:
    """Return every STUDENT_ID that was in force, since a later cell can change it."""
    found = [text[:200] for _, text in at_end.outputs[:1] if text != "[output cut]\n"]
    for slot in repaired.slots:
        literals = re.findall(
            r"""(?m)^STUDENT_ID *= *("[^"\\\n]*"|'[^'\\\n]*')\s*(?:#|$)""", slot.source
        )
        found += [literal[1:-1] for literal in literals[-1:] if slot.is_code and not slot.blank]
    return sorted({normalise_id(text) for text in found} - {""})


@dataclass
class Marker:
    """Marks notebooks for one assignment. Threads can share it."""

    assignment: Assignment
    launcher: Launcher
    seconds: float
    tests_digest: str

    def check_solution(self) -> list[str]:
        """Run the instructor's answers, which also preloads their imports. Name failing tests."""
        solved = {grade_id(cell): cell.source for cell in self.assignment.solution.cells}
        master = [cell for cell in self.assignment.master.cells if cell.cell_type == "code"]
        cells = [
            Code(solved.get(grade_id(c), "") if utils.is_solution(c) else c.source, is_test(c))
            for c in master
        ]
        imports = re.findall(
            r"(?m)^(?:import|from) ([\w.]+)", "\n".join(c.source for c in cells)
        )
        self.launcher.preload(imports)
        results = run_cells(
            self.launcher, cells, self.assignment.files, self.seconds, trusted=True
        )
        return [
            f"{grade_id(cell)} ({ran.error.name})"
            for cell, ran in zip(master, results, strict=True)
            if ran.error and is_test(cell) and cell.metadata.nbgrader.points
        ]

    def _cell(self, slot: Slot, ran: Ran | None) -> nbformat.NotebookNode:
        """Build the cell as nbgrader's ``autograded`` folder keeps it."""
        original = None if slot.place is None else self.assignment.master.cells[slot.place]
        source = slot.source
        if original and slot.blank and utils.is_grade(original):
            source = original.source  # nbgrader knows a blank answer by its checksum.
        if not slot.is_code and (original is None or source != original.source):
            source = sanitise.markdown(source)
        cell = {"cell_type": "markdown", "source": source, "metadata": {}}
        if original:
            cell |= {
                key: original[key]
                for key in ("cell_type", "metadata", "attachments")
                if key in original
            }
        if ran:
            credit = (
                _credit(ran, original.metadata.nbgrader.points)
                if original and is_test(original)
                else []
            )
            outputs = sanitise.outputs(ran) + credit
            cell |= {"cell_type": "code", "execution_count": None, "outputs": outputs}
        return nbformat.from_dict(cell)

    def mark(self, content: bytes) -> tuple[Marked, str]:
        """Return the marks, and the notebook as it ran."""
        repaired = repair(read_cells(content), self.assignment)
        master = self.assignment.master
        slots = [slot for slot in repaired.slots if slot.is_code]
        code = [
            Code(s.source, s.place is not None and is_test(master.cells[s.place]))
            for s in slots
        ]
        *results, at_end = run_cells(
            self.launcher, [*code, _ASK_ID], self.assignment.files, self.seconds
        )
        ran_by_slot = dict(zip(slots, results, strict=True))

        ids = _claimed_ids(repaired, at_end) if "student_id" in repaired.answers else []
        marked = Marked(
            digest(content), self.tests_digest, {}, {}, repaired.answers, ids, repaired.notes
        )
        troubles, cells = defaultdict(list), []
        for position, slot in enumerate(repaired.slots, start=1):
            ran = ran_by_slot.get(slot)
            cells.append(cell := self._cell(slot, ran))
            cell["id"], name = f"cell-{position}", grade_id(cell)
            if utils.is_grade(cell):
                marked.scores[name] = utils.determine_grade(cell)[0]
            if ran and ran.error and name:
                marked.messages[name] = _message(ran.error, is_test(cell))
            if ran and (
                trouble := ran.trouble or _TROUBLES.get(ran.error.name if ran.error else "")
            ):
                troubles[trouble].append(name or f"cell {position}")
        marked.notes += [
            Note(f"{listed(names)} {what}", True) for what, names in troubles.items()
        ]
        if not repaired.answered and not any(marked.scores.values()):
            marked.notes.append(Note("blank: no question was answered"))
        elif "student_id" in repaired.answers and not ids:
            marked.notes.append(Note("STUDENT_ID is blank", True))
        notebook = {
            "cells": cells,
            "metadata": master.metadata,
            "nbformat": 4,
            "nbformat_minor": 5,
        }
        return marked, json.dumps(notebook)
