"""A reader's actions in a real JupyterLab."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import PATIENCE
from tests.browser.cube import CUBE, drive_the_cube
from tests.browser.lab import PANEL, cell_with, choose, retype, run_all
from tests.browser.pictures import shown_by
from tests.kernels import pixel
from tests.scenes import BLUE, COUNTED, COUNTER, GREY, HELPERS, RED, toy


def test_tweaking_the_depth_lesson_gives_the_right_pictures(page, lab, eventually):
    lab.open(page, "03-depth-and-w.ipynb")
    run_all(page)
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0

    cell = cell_with(page, "let w = 1.0;")
    assert pixel(shown_by(cell.locator("img")), 10, 10) == GREY
    retype(page, cell, "let w = 1.0;", "let w = 0.5;")
    # Twice the size, its base lies along the bottom of the canvas.
    eventually(lambda: pixel(shown_by(cell.locator("img")), 10, 10) == RED)
    assert [pixel(shown_by(cell.locator("img")), x, 390) for x in (200, 10)] == [RED, GREY]

    cell = cell_with(page, "// gl.clear(DEPTH);")
    assert pixel(shown_by(cell.locator("img")), 200, 200) == RED
    retype(page, cell, "// gl.clear(DEPTH);", "gl.clear(DEPTH);")
    eventually(lambda: pixel(shown_by(cell.locator("img")), 200, 200) == BLUE)
    assert pixel(shown_by(cell.locator("img")), 200, 380) == RED


def test_an_endless_loop_that_prints_can_be_stopped_and_the_next_cell_stays_unrun(page, lab):
    lab.open_new(page, 'for n in 0_u64.. { println!("line {n}"); }', "1")
    choose(page, "Run", "Run All Cells")
    outputs = page.locator(".jp-OutputArea").first
    expect(outputs).to_contain_text("Output is capped")
    choose(page, "Kernel", "Interrupt Kernel")
    expect(outputs).to_contain_text("interrupted")
    expect(page.locator(".jp-InputPrompt")).to_have_text(["[1]:", "[ ]:"])


def test_tab_opens_the_completer(page, lab):
    # JupyterLab drops an answer that takes over a second, as any may on a busy machine.
    lab.set(page, "@jupyterlab/completer-extension:manager", providerTimeout=PATIENCE)
    lab.open_new(page, "let gl = canvas(1, 1);", "")
    run_all(page)
    page.locator(".jp-Cell .cm-content").last.click()
    page.keyboard.type("gl.enable(DEP")
    page.keyboard.press("Tab")
    expect(page.locator(".jp-Completer")).to_contain_text("DEPTH_TEST")


def test_a_live_view_works_in_jupyterlab(page, lab, kernel, eventually):
    lab.open_new(page, HELPERS, CUBE)
    run_all(page)
    drive_the_cube(page, kernel, eventually)


def test_the_depth_lesson_ends_in_a_panel_that_needs_no_kernel(page, lab, eventually):
    lab.open(page, "03-depth-and-w.ipynb")
    page.evaluate(f"{PANEL}.sessionContext.shutdown()")
    cell = cell_with(page, "depth_func, clear")
    cell.get_by_role("button", name="Start").click()

    def shows(centre, corner):
        eventually(lambda: [pixel(shown_by(cell.locator("canvas")), at, at) for at in (200, 10)] == [centre, corner])

    shows(RED, GREY)
    cell.get_by_role("slider", name="w").fill("0.5")
    shows(RED, RED)
    cell.get_by_role("checkbox", name="clear(DEPTH)").check()
    shows(BLUE, RED)
    cell.get_by_role("checkbox", name="clear(DEPTH)").uncheck()
    shows(RED, RED)
    # Red's depth is now z / w = 0.8, behind blue's 0.5.
    cell.get_by_role("slider", name="z").fill("0.4")
    shows(BLUE, RED)
    cell.get_by_role("combobox", name="depth_func").select_option("NEVER")
    shows(GREY, GREY)
    cell.get_by_role("button", name="Reset").click()
    shows(RED, GREY)


SLIDER = (
    "%%shader 60x60\nuniform float k; // slider 0..1 = 0\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(k, 0, 0, 1); }"
)


def test_jupyterlabs_keys_work_from_a_slider(page, lab, eventually):
    file = lab.open_new(page, SLIDER, "// next")
    run_all(page)
    slider = page.get_by_role("slider", name="k")
    slider.click()
    page.keyboard.press("End")
    page.keyboard.press("ArrowDown")
    expect(page.locator("[data-scene] output")).to_have_text("0.99")
    assert page.evaluate(f"{PANEL}.content.activeCellIndex") == 0
    page.keyboard.press("Control+s")
    eventually(lambda: "data-scene" in file.read_text())
    page.keyboard.press("Escape")
    expect(slider).not_to_be_focused()
    page.keyboard.press("b")
    expect(page.locator(".jp-Cell")).to_have_count(3)
    slider.click()
    page.keyboard.press("Shift+Enter")
    expect(page.locator(".jp-InputPrompt").first).to_have_text("[3]:")


def test_a_view_outlives_collapsing_and_moving_its_cell(page, lab, eventually):
    lab.open_new(page, COUNTED, SLIDER)
    page.evaluate(f"code => {PANEL}.sessionContext.session.kernel.requestExecute({{ code }}).done", COUNTER)
    run_all(page)
    counted = page.locator(".jp-Cell", has_text="iFrame")

    def goes_on():
        expect(counted.locator("footer output")).to_have_text(re.compile(r"frame \d\d"))
        assert pixel(shown_by(counted.locator("canvas")), 0, 0) == RED

    goes_on()
    page.get_by_role("slider", name="k").press("End")
    choose(page, "View", "Collapse All Outputs")
    expect(page.locator("canvas:visible")).to_have_count(0)
    choose(page, "View", "Expand All Outputs")
    goes_on()
    page.get_by_role("slider", name="k").click(position={"x": 1, "y": 5})
    page.keyboard.press("End")
    choose(page, "Edit", "Move Cell Up")
    page.wait_for_timeout(500)
    expect(page.locator(".jp-Cell").first.locator("output")).to_have_text("1")
    eventually(lambda: pixel(shown_by(page.locator(".jp-Cell").first.locator("canvas")), 0, 0) == RED)
    goes_on()


@pytest.mark.parametrize("is_sanitized", [True, False])
def test_the_menus_html_has_the_pictures(page, lab, is_sanitized, tmp_path):
    lab.open_new(page, SLIDER, HELPERS + 'sweep(["1, 0, 0"], solid)', toy("c.r = 1.0;", "8x8"), "%trace 1 1")
    run_all(page)
    choose(page, "File", "Save and Export Notebook As", "HTML")
    page.locator(".jp-Dialog").get_by_role("checkbox").set_checked(is_sanitized)
    with page.expect_download() as download:
        page.locator(".jp-Dialog .jp-mod-accept").click()
    download.value.save_as(tmp_path / "exported.html")
    page = page.context.new_page()
    page.route("http*://**", lambda route: route.abort())
    page.goto((tmp_path / "exported.html").as_uri())
    expect(page.locator(".jp-OutputArea canvas")).to_have_count(0 if is_sanitized else 1)
    expect(page.locator(".jp-OutputArea img:visible")).to_have_count(3 if is_sanitized else 2)
    assert not re.search("<(img|script|div|shaderbook)|base64", page.locator("body").inner_text())
    # Pygments's class for a type, which `vec4` is not in Rust.
    assert "vec4" in page.locator(".jp-InputArea .kt").all_text_contents()
