"""What every explorer shares: Python computes once, and the browser draws."""

import inspect
import re
from pathlib import Path
from typing import Any

import anywidget
import traitlets
from matplotlib.figure import Figure

from imbteach.views.look import COLOURS, as_png

_HERE = Path(__file__).parent
_IMPORT = re.compile(r'^import [^;]* from "\./(\w+)\.js";\n', re.MULTILINE)


def script(name: str) -> str:
    """Return ``<name>.js`` joined to the files it imports, since a widget takes one module."""
    sources: dict[str, str] = {}

    def gather(module: str) -> None:
        text = (_HERE / f"{module}.js").read_text(encoding="utf-8")
        for imported in _IMPORT.findall(text):
            gather(imported)
        sources.setdefault(module, _IMPORT.sub("", text))

    gather(name)
    return "\n".join(sources.values())


def _style() -> str:
    colours = "".join(f"--{name}:{colour};" for name, colour in COLOURS.items())
    return f".imbteach{{{colours}}}\n" + (_HERE / "explorer.css").read_text(encoding="utf-8")


class Explorer(anywidget.AnyWidget):
    """An ipywidget that needs no kernel once it is shown.

    A subclass sets ``_esm = script(name)``, passes what the script needs as ``_data``, and
    draws `_picture` for viewers that cannot run widgets. Synced traits hold only JSON.
    """

    _css = _style()
    _data = traitlets.Dict().tag(sync=True)

    def _picture(self) -> Figure:
        raise NotImplementedError

    def __repr__(self) -> str:
        return (inspect.getdoc(type(self)) or "").partition("\n")[0]

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        bundle, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        png, width = as_png(self._picture(), dpi=100)
        return (
            {**bundle, "image/png": png, "text/plain": repr(self)},
            {**metadata, "image/png": {"width": width}},
        )
