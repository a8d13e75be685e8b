"""A learner's and a lecturer's JupyterLab, opened by ``imbteach start``."""

import urllib.error
import urllib.request

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.lab import command, go_to, run_all, serving
from tests.browser.mounting import readouts

pytestmark = pytest.mark.slow
LINKED = """
import ipywidgets, imbteach as it
explorer = it.ThresholdExplorer([0, 1, 0, 1], [0.1, 0.4, 0.6, 0.9])
heard, button = ipywidgets.Label(), ipywidgets.Button(description="Set it")
explorer.observe(lambda change: setattr(heard, "value", f"heard {change.new}"), "threshold")
button.on_click(lambda _: setattr(explorer, "threshold", 0.39999))
ipywidgets.VBox([heard, button, explorer])
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learner")
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(LINKED)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    (folder / "course").mkdir()
    nbformat.write(notebook, folder / "course/linked.ipynb")
    with serving(["imbteach", "start", str(folder / "course")], folder / "home") as address:
        yield address


@pytest.fixture
def visit(server, browser):
    url, token = server
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.set_default_timeout(120_000)
        context.route(lambda to: not to.startswith(url), lambda route: route.abort())

        def visit(path):
            page = context.new_page()
            page.goto(f"{url}{path}{'&' if '?' in path else '?'}token={token}")
            return page

        yield visit


def test_the_server_wants_its_token(server):
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            f"{server[0]}/api/contents"
        )


def test_the_welcome_page_leads_to_the_first_lesson(visit):
    page = visit("/")
    page.get_by_role("link", name="lesson 1, The accuracy trap").click()
    page.get_by_role("heading", name="1. The accuracy trap").wait_for()


def test_the_threshold_goes_both_ways_between_browser_and_python(visit):
    run_all(page := visit("/lab/tree/linked.ipynb?reset"))
    explorer = page.locator(".imbteach")
    explorer.get_by_role("slider").press("ArrowRight")
    expect(page.get_by_text("heard 0.505")).to_be_visible(timeout=30_000)
    assert readouts(explorer)["recall"] == "0.500"
    page.get_by_role("button", name="Set it").click()
    expect(explorer.locator("[data-name=recall] b")).to_have_text("1.000", timeout=30_000)

    command(page, "apputils:change-theme", theme="JupyterLab Dark")
    expect(explorer).to_have_css("color", "rgb(255, 255, 255)", timeout=30_000)
    command(page, "apputils:change-theme", theme="JupyterLab Light")


def test_a_lesson_presents_live_at_a_size_for_a_hall(visit):
    run_all(page := visit("/lab/tree/notebooks/04_thresholds.ipynb?reset"))
    go_to(page, "### One slider moves every view")
    command(page, "deck:start")
    explorer = page.locator(".imbteach")
    expect(page.get_by_role("heading", name="One slider moves")).to_be_in_viewport(ratio=0.99)
    slider, before = explorer.get_by_role("slider"), readouts(explorer)
    for _ in range(5):
        slider.press("ArrowLeft")
    assert float(readouts(explorer)["recall"]) > float(before["recall"])
    expect(explorer).to_be_in_viewport(ratio=0.99)
    assert explorer.evaluate("(e) => parseFloat(getComputedStyle(e).fontSize)") >= 20
    expect(page.get_by_text("Jupyter news")).to_have_count(0)
    command(page, "deck:stop")
