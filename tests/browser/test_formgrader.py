"""A written answer is marked in nbgrader's formgrader, and the mark reaches the export."""

import pytest

from imbteach.course.grading.export import export
from tests.browser.lab import serving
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
    with serving(["jupyterlab"], term.folder / "jupyter", cwd=term.root) as address:
        yield address


def test_a_mark_given_in_formgrader_reaches_the_export(term, address, browser):
    url, token = address
    with browser.new_context() as context:
        context.route(lambda to: not to.startswith((url, "file:")), lambda route: route.abort())
        page = context.new_page()
        page.set_default_timeout(120_000)
        page.goto(f"{url}/lab?token={token}")
        page.goto(f"{url}/formgrader/gradebook/{NAME}/{NAME}")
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
