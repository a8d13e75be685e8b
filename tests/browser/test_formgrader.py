"""A written answer is marked in nbgrader's formgrader, and the mark reaches the export."""

import json
import os
import secrets
import subprocess
import sys
import time

import pytest

from imbteach.course.grading.export import export
from tests.course.grading.made_up import NAME, Term, save

pytestmark = pytest.mark.slow
ATTACK = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"


@pytest.fixture
def term(tmp_path):
    term = Term(tmp_path)
    shows = f"from IPython.display import HTML, display\ndisplay(HTML({ATTACK!r}))\nshare = 1"
    term.hand_in("a", why=f"It is rare. {ATTACK}", share=shows)
    term.roster = save(tmp_path / "roster.csv", f'student,name\na,"Made-up {ATTACK}"\n')
    term.grade(roster=term.roster)
    return term


@pytest.fixture
def address(term):
    """Run JupyterLab in the course folder, as the manual says."""
    token, home = secrets.token_hex(), term.folder / "jupyter"
    folders = dict.fromkeys(["JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR"], str(home))
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"]
    command += ["--ip=127.0.0.1", "--port=0", f"--IdentityProvider.token={token}"]
    with subprocess.Popen(command, cwd=term.root, env=os.environ | folders) as server:
        try:
            while not (found := [f for f in home.glob("jpserver-*.json") if f.stat().st_size]):
                assert server.poll() is None
                time.sleep(0.2)
            yield f"http://127.0.0.1:{json.loads(found[0].read_bytes())['port']}", token
        finally:
            server.kill()


def test_a_mark_given_in_formgrader_reaches_the_export(term, address, browser):
    url, token = address
    with browser.new_context() as context:
        context.route(lambda to: not to.startswith((url, "file:")), lambda route: route.abort())
        page = context.new_page()
        page.set_default_timeout(120_000)
        page.goto(f"{url}/formgrader/gradebook/{NAME}/{NAME}?token={token}")
        page.get_by_text("Submission #1").click()
        page.wait_for_load_state("networkidle")
        assert ATTACK in page.locator("body").inner_text().partition("It is rare.")[2].replace(
            "’", "'"
        )
        for field, text in ("input#why", "2.5"), ("#why-comment", "Say how rare."):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.fill(field, text)
                page.locator(field).blur()
        assert page.evaluate("window.ran") is None

        exported = export(term.course, NAME, term.roster, out := term.folder / "upload.csv")
        assert out.read_text(encoding="utf-8").endswith(",12.5\n") and not exported.warnings
        page.goto((term.root / "feedback/a" / NAME / f"{NAME}.html").as_uri())
        shown = page.locator("body").inner_text()
        assert "12.5 / 14" in shown and "Say how rare." in shown and ATTACK in shown
        assert page.evaluate("window.ran") is None
