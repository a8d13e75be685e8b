"""The whole course, published: every slide and every page."""

import functools
import http.server
import shutil
import subprocess
import threading
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup

from imbteach.cli import main
from imbteach.course.publish.lessons import bundled
from tests.browser.mounting import readouts

pytestmark = pytest.mark.slow
every_lesson = pytest.mark.parametrize("name", [path.stem for path in bundled()])

# Returns what is wrong with the slide on show. Sizes are for a screen 720 pixels high.
FAULTS = """() => {
    const sheet = Reveal.getCurrentSlide().querySelector(".sheet"), faults = new Set();
    const scale = innerHeight / 720;
    for (const e of sheet.querySelectorAll("*")) {
        if (!e.checkVisibility() || e.closest("svg svg") && e.tagName !== "text") continue;
        const box = e.getBoundingClientRect(), style = getComputedStyle(e);
        const what = `${e.tagName} ${e.textContent.slice(0, 30)}`;
        if (box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > innerHeight)
            faults.add(`off the screen: ${what}`);
        const clips = style.overflowX !== "visible" && !e.closest("svg");
        if (clips && e.scrollWidth > e.clientWidth + 1)
            faults.add(`clipped: ${what}`);
        const hasText = [...e.childNodes].some((n) => n.nodeType === 3 && n.data.trim());
        const matrix = e.getScreenCTM?.();
        const zoom = matrix ? Math.hypot(matrix.a, matrix.b) : scale;
        const size = (parseFloat(style.fontSize) * zoom) / scale;
        if (hasText && !e.closest("math") && size < (e.closest(".imbteach") ? 15 : 20))
            faults.add(`${size.toFixed(0)} px: ${what}`);
        if (e.matches("img.figure")) {
            // Figures are drawn with 12-point text, which is 16.7 pixels at their own width.
            const fit = Math.min(box.width, (box.height * e.naturalWidth) / e.naturalHeight);
            if ((16.7 * fit) / e.getAttribute("width") / scale < 18) faults.add("small figure");
        }
    }
    return [...faults];
}"""


@pytest.fixture(scope="module")
def site(site_folder):
    assert main(["publish", "--out", str(site_folder)]) == 0
    return site_folder


@pytest.fixture(scope="module")
def hosted(site):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=site.parents[1])
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/some/path"
        server.shutdown()


def visit(page, address):
    """Open a page, and return the list of what else it asks for."""
    asked = []
    page.route(
        lambda to: to != address, lambda route: (asked.append(route.request.url), route.abort())
    )
    page.goto(address)
    page.wait_for_selector("html[data-ready]", state="attached")
    return asked


def turn_to(page, selector):
    page.evaluate(
        "(s) => Reveal.slide(Reveal.getSlides().findIndex((e) => e.querySelector(s)))", selector
    )
    return page.locator("section.present")


@every_lesson
@pytest.mark.parametrize("width, height", [(1280, 720), (1920, 1080)])
def test_every_slide_fits_and_can_be_read_offline(site, page, tmp_path, name, width, height):
    alone = tmp_path / "deck.html"
    shutil.copy(site / f"slides/{name}.html", alone)
    page.set_viewport_size({"width": width, "height": height})
    asked, faults = visit(page, alone.as_uri()), {}
    for number in range(count := page.evaluate("Reveal.getTotalSlides()")):
        page.evaluate("(n) => Reveal.slide(n)", number)
        found = page.evaluate(FAULTS)
        for choice in page.locator("section.present .sheet summary").all():
            choice.dispatch_event("click")
            found += page.evaluate(FAULTS)
        for slider in page.locator("section.present [type=range]").all():
            for key in ("End", "Home"):
                slider.press(key)
                found += page.evaluate(FAULTS)
        faults |= {number + 1: found[:3]} if found else {}
    assert not faults and not asked
    assert 15 <= count <= 30 and alone.stat().st_size < 5_000_000
    assert page.locator(".sheet .imbteach").count() and "$$" not in page.inner_text("body")


def test_a_slider_keeps_the_arrow_keys_and_a_clicker_still_turns(site, page):
    visit(page, (site / "slides/04_thresholds.html").as_uri())
    slide = turn_to(page, ".imbteach")
    place, before = page.evaluate("Reveal.getIndices().h"), readouts(slide)
    for _ in range(5):
        slide.get_by_role("slider").press("ArrowRight")
    assert readouts(slide) != before and page.evaluate("Reveal.getIndices().h") == place
    page.keyboard.press("PageDown")
    assert page.evaluate("Reveal.getIndices().h") == place + 1


def test_a_quiz_waits_for_the_vote(site, page):
    visit(page, (site / "slides/01_accuracy_trap.html").as_uri())
    slide = turn_to(page, ".quiz")
    assert "Yes." not in slide.inner_text() and "No." not in slide.inner_text()
    slide.get_by_text("About 95% of the time").click()
    assert "Yes." in slide.inner_text()


def test_the_speaker_s_window_shows_the_notes(site, page):
    page.goto((site / "slides/01_accuracy_trap.html").as_uri() + "#/1")
    page.wait_for_selector("html[data-ready]", state="attached")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    opened.value.get_by_text("The thyroid is a gland").wait_for()


def test_printing_gives_a_handout_with_notes_and_answers(site, page, tmp_path):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not on PATH")
    visit(page, (site / "slides/04_thresholds.html").as_uri())
    titles = page.locator(".sheet > :first-child").all_text_contents()
    page.pdf(path=tmp_path / "handout.pdf", format="A4")
    printed = subprocess.check_output(["pdftotext", tmp_path / "handout.pdf", "-"]).decode()
    printed = " ".join(printed.split())
    assert [title for title in titles if title not in printed] == []
    assert "We return to the thyroid clinic" in printed and "Yes. Everybody who" in printed


@every_lesson
def test_a_reading_page_works_on_a_phone(hosted, page, name):
    page.set_viewport_size({"width": 360, "height": 740})
    assert visit(page, f"{hosted}/read/{name}.html") == []
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator(".imbteach").count() == page.locator(".explorer").count() > 0
    assert page.evaluate("[...document.images].every((image) => image.alt.length > 30)")


def test_the_index_has_a_threshold_to_drag_and_leads_on(hosted, page):
    page.goto(f"{hosted}/")
    explorer = page.locator(".imbteach")
    explorer.get_by_role("slider").press("Home")
    assert readouts(explorer)["recall"] == "1.000"
    page.get_by_role("link", name="4. Thresholds").click()
    assert page.url == f"{hosted}/read/04_thresholds.html"


def test_every_link_leads_somewhere_and_no_solution_is_published(site):
    for file in site.rglob("*.html"):
        assert b"BEGIN SOLUTION" not in file.read_bytes() and "hw" not in file.name
        for link in BeautifulSoup(file.read_bytes(), "html.parser").select("a[href]"):
            if not (target := urlsplit(link["href"])).scheme:
                assert (file.parent / unquote(target.path)).exists(), (file, link)
