"""Division that admits it when there is nothing to divide by."""


class Undefined(float):
    """A NaN that prints as ``undefined``."""

    def __repr__(self) -> str:
        return "undefined"

    def __format__(self, spec: str) -> str:
        return "undefined"

    def __round__(self, digits: object = None) -> "Undefined":  # type: ignore[override]
        return self


UNDEFINED = Undefined("nan")


def ratio(part: float, whole: float) -> float:
    """Return ``part / whole``, or `UNDEFINED` when the whole is zero."""
    return float(part / whole) if whole else UNDEFINED
