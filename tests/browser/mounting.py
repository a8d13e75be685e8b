"""Show an explorer in a page with no kernel, as a published deck does."""

from imbteach.course.publish.embed import asset, embed


def mount(page, explorer):
    script = f'<script type="module">{asset("mount.js")}</script>'
    page.set_content(f"<!doctype html>{embed(explorer.get_state())}{script}")
    page.wait_for_selector(".imbteach")
    return page.locator(".imbteach")


def readouts(explorer):
    """Return the named values that an explorer on a page shows."""
    return explorer.evaluate(
        """(root) => Object.fromEntries([...root.querySelectorAll(".readouts div")]
            .map((tile) => [tile.dataset.name, tile.lastChild.textContent]))"""
    )
