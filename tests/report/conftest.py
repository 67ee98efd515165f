import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

ALL_DRAWN = """() => [...document.querySelectorAll("div.plot")]
  .every(plot => !plot.checkVisibility() || plot.querySelector(".main-svg[viewBox]"))"""


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("chromium is not on the PATH")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium) as it,
    ):
        yield it


@pytest.fixture
def visit(browser):
    """Open a file and wait for its charts. The test fails if the page complains or calls out."""
    troubles = []

    def open_page(path, width=1200, scripts=True, unfolded=True):
        viewport = {"width": width, "height": 900}
        context = browser.new_context(viewport=viewport, java_script_enabled=scripts, offline=True)
        page = contexts.enter_context(context).new_page()
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("request", lambda r: r.url == path.as_uri() or troubles.append(r.url))
        page.goto(path.as_uri())
        if scripts:
            if unfolded:
                page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
            page.wait_for_function(ALL_DRAWN)
        return page

    with ExitStack() as contexts:
        yield open_page
    assert troubles == []
