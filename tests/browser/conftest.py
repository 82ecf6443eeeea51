import shutil
from contextlib import closing

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.served import Served

# The first has the same engine and no window around it, and takes far less time.
_PROGRAMS = "chromium-headless-shell", "chromium", "chromium-browser"
# Chromium heeds only the last such list, so this repeats what matters of Playwright's own.
_UNWANTED = (
    "AimEnabled DestroyProfileOnBrowserClose HttpsUpgrades LensOverlay MediaRouter PaintHolding"
    " NetworkTimeServiceQuerying OptimizationHints PreconnectToSearch"
    " AvoidUnnecessaryBeforeUnloadCheckSync"
    # Each of these starts a process or a frame for every window or page, which no test sees.
    " WebUIOmniboxPopup WebUIOmniboxAimPopup SpareRendererForSitePerProcess RenderDocument"
)
_ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-site-isolation-trials",
    f"--disable-features={','.join(_UNWANTED.split())}",
]


# Not for the whole session: Playwright's event loop would outlast these tests.
@pytest.fixture(scope="package")
def browser():
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if program is None:
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_ARGUMENTS)


@pytest.fixture
def new_page(browser):
    """Opens a page with its own cookies. A script error or a breach of the CSP fails the test."""
    contexts, faults = [], []

    def open_page(width=1280, height=800, **options):
        context = browser.new_context(viewport={"width": width, "height": height}, **options)
        contexts.append(context)
        page = context.new_page()
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def served(tmp_path):
    with closing(Served(tmp_path / "casino")) as running:
        yield running
