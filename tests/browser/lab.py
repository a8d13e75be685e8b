"""Start JupyterLab as a user would, and drive a notebook in it."""

import contextlib
import json
import os
import sys
import time

import psutil


@contextlib.contextmanager
def serving(arguments, home, cwd=None):
    """Run ``python -m`` with the arguments, and yield the server's address and its token."""
    home.mkdir()
    settings = {
        "ServerApp": {"ip": "127.0.0.1", "port": 0, "allow_root": True, "log_level": "ERROR"},
        "LabApp": {"open_browser": False, "expose_app_in_browser": True},
    }
    (home / "jupyter_lab_config.json").write_text(json.dumps(settings), encoding="utf-8")
    folders = dict.fromkeys(["JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR"], str(home))
    environment = {k: v for k, v in os.environ.items() if k != "MPLBACKEND"} | folders
    process = psutil.Popen([sys.executable, "-m", *arguments], cwd=cwd, env=environment)
    try:
        while not (found := [f for f in home.glob("jpserver-*.json") if f.stat().st_size]):
            assert process.poll() is None
            time.sleep(0.2)
        server = json.loads(found[0].read_bytes())
        yield f"http://127.0.0.1:{server['port']}", server["token"]
    finally:
        for each in [*process.children(recursive=True), process]:
            with contextlib.suppress(psutil.NoSuchProcess):
                each.kill()
        process.wait()


def command(page, name, **options):
    """Run one of JupyterLab's commands, as its menu item would, and wait for the end."""
    page.evaluate(
        "async ([name, options]) => { await jupyterapp.commands.execute(name, options); }",
        [name, options],
    )


def run_all(page):
    """Wait for the open notebook's kernel, and run every cell."""
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
    )
    command(page, "notebook:run-all-cells")


def go_to(page, text):
    """Scroll to the first cell that holds the text, and make it the active one."""
    page.evaluate(
        """async (text) => {
            const notebook = jupyterapp.shell.currentWidget.content;
            const sources = notebook.widgets.map((cell) => cell.model.sharedModel.source);
            const i = sources.findIndex((source) => source.includes(text));
            notebook.activeCellIndex = i;
            await notebook.scrollToItem(i, "start");
        }""",
        text,
    )
