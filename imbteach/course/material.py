"""Find the lessons and assignments that ship with the package."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parents[1]


def material(folder: Literal["notebooks", "exercises", "solutions"]) -> Path:
    """Return one of the course's folders, from the wheel or from the checkout."""
    in_wheel = _PACKAGE / "material"
    return (in_wheel if in_wheel.is_dir() else _PACKAGE.parent) / folder
