"""Make a course folder, and the notebooks that students get."""

import json
from dataclasses import dataclass
from importlib.resources import files as resources
from pathlib import Path

import nbformat

from imbteach.course.grading import gradebook, records
from imbteach.course.grading.assignment import load
from imbteach.course.grading.course import CONFIG, Course
from imbteach.course.grading.files import digest, write
from imbteach.course.material import material
from imbteach.course.start import Copied, copy_missing


@dataclass
class Released:
    """The files to hand out, and those beside the solution that are not among them."""

    handed_out: list[Path]
    held_back: list[str]


def _wording(name: str, content: bytes) -> str:
    """Fingerprint a file. Running and saving a notebook is not an edit."""
    if name.endswith(".ipynb"):
        try:
            return digest(
                json.dumps(["".join(c["source"]) for c in json.loads(content)["cells"]])
            )
        except (ValueError, LookupError, TypeError):
            pass
    return digest(content)


def release(course: Course, name: str) -> Released:
    """Write the students' version of an assignment, unless that would undo an edit."""
    assignment = load(course, name)
    contents = {assignment.path.name: (nbformat.writes(assignment.released) + "\n").encode()}
    for file in assignment.files.keys() - set(assignment.held_back):
        if (source := assignment.path.parent / file).is_file():
            contents[file] = source.read_bytes()
    folder, memory = course.folder("release", name), course.state(name) / "released.json"
    with course.locked(name):
        before = records.read(memory).get("files", {})
        after = {file: _wording(file, content) for file, content in contents.items()}
        for file in contents:
            ours = before.get(file), after[file]
            if (folder / file).exists() and _wording(
                file, (folder / file).read_bytes()
            ) not in ours:
                raise ValueError(
                    f"{folder / file} has changes that did not come from this command, so it "
                    f"was kept. Make them in {assignment.path.parent} instead, delete or move "
                    "that file, and release again."
                )
        gradebook.register(course, assignment)
        for file, content in contents.items():
            write(folder / file, content)
        records.store(memory, {"files": after})
    return Released([folder / file for file in contents], assignment.held_back)


def init(root: Path) -> Copied:
    """Fill a course folder with whatever it lacks."""
    if root.exists() and not root.is_dir():
        raise ValueError(f"{root} is a file. Name a folder for the course, new or existing.")
    copied = Copied()
    if not (root / CONFIG).exists():
        write(root / CONFIG, (resources(__package__) / "templates/config.txt").read_bytes())
        copied.added.append(Path(CONFIG))
    course = Course(root)
    copy_missing(material("solutions"), course.folder("source", ""), copied)
    for shipped in sorted(material("solutions").glob("[!.]*/*.ipynb")):
        if not course.folder("release", shipped.parent.name).exists():
            released = release(course, shipped.parent.name)
            copied.added += [file.relative_to(course.root) for file in released.handed_out]
    return copied
