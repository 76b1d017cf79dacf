import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import PATIENCE, SWIFTSHADER, launch, launch_on_mesa
from tests.browser.lab import Lab

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="module")
def browser(playwright):
    return launch(playwright, SWIFTSHADER)


@pytest.fixture(scope="module")
def mesa_page(playwright):
    page = launch_on_mesa(playwright).new_page()
    name = page.evaluate("""() => {
        const gl = document.createElement("canvas").getContext("webgl2");
        return gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info").UNMASKED_RENDERER_WEBGL);
    }""")
    assert "llvmpipe" in name
    return page


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1200, "height": 900}, has_touch=True)
    context.set_default_timeout(PATIENCE)
    yield context.new_page()
    context.close()


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with Lab(tmp_path_factory.mktemp("lab")) as running:
        yield running
