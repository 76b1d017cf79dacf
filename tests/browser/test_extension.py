"""The extension, in JupyterLab and in Notebook 7."""

import base64
import json
import re
import zlib

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.lab import PANEL, Lab, cell_with, run_all, sources
from tests.browser.pictures import shown_by
from tests.kernels import pixel
from tests.scenes import HELPERS, RED, toy

RAMP = toy("vec2 level = floor(p) / 255.0; c = vec4(level, 0, 1);", "100x80")
PLAYING = toy("c.r = 1.0 + iTime;", "40x40")


def color_of(page, word):
    """Of the first token with this text."""
    return page.locator(".cm-content span", has_text=re.compile(f"^{word}$")).first.evaluate(
        "it => getComputedStyle(it).color"
    )


def type_at_end(page, text, cell=0):
    page.locator(".jp-Cell .cm-content").nth(cell).click()
    page.keyboard.press("Control+End")
    page.keyboard.type(text)


def test_glsl_is_coloured_commented_and_indented(page, lab):
    lab.open_new(
        page, "%%shader\nuniform float k;", 'let text = "#version 300 es\nprecision highp float;";\nlet plain = "lowp";'
    )
    keyword = color_of(page, "let")
    assert color_of(page, "uniform") == color_of(page, "highp") == keyword != color_of(page, '"lowp"')
    type_at_end(page, "\nvoid main() {\nfloat a = k;")
    assert re.search(r"main\(\) \{\n {2,4}float a = k;", sources(page)[0])
    page.keyboard.press("Control+/")
    assert re.search(r"\n +// float a = k;", sources(page)[0])


@pytest.mark.parametrize(
    ("start", "app"),
    [
        ("%%shader\n// é😀\nvoid mainImage(out vec4 c, vec2 p) {", "lab"),
        ("%%fragment FLAT\nvoid main() { highp vec4 c;", "notebook"),
    ],
)
def test_errors_are_underlined_as_one_types(page, lab, start, app):
    lab.open_new(page, start + "\nc = vec4(1.0);\n}", app=app)
    type_at_end(page, "")
    for key in ("ArrowUp", "End"):
        page.keyboard.press(key)
    page.keyboard.type(" c.r = levl;")
    mark = page.locator(".cm-lintRange-error")
    expect(mark).to_have_text("levl")
    mark.hover()
    expect(page.locator(".cm-diagnostic")).to_contain_text("`levl`: undeclared identifier")
    for _ in "levl;":
        page.keyboard.press("Backspace")
    page.keyboard.type("0.5;")
    expect(mark).to_have_count(0)
    assert page.evaluate(f"{PANEL}.model.cells.get(0).executionCount") is None


def test_errors_are_underlined_in_rust_strings_but_not_in_templates(page, lab):
    shader = '"#version 300 es\nvoid main() {{ gl_Position = {}; }}"'
    lab.open_new(page, f"let template = format!({shader}, 1);\nconst VERTEX: &str = {shader.format('place')};")
    type_at_end(page, " ")
    expect(page.locator(".cm-lintRange-error")).to_have_text(["place"])


def point_at(picture, x, y):
    return {"x": x + 0.5, "y": picture.bounding_box()["height"] - y - 0.5}


@pytest.mark.parametrize(
    ("code", "app"), [(RAMP, "lab"), (HELPERS + 'solid("vec3(floor(gl_FragCoord.xy), 0) / 255.0")', "notebook")]
)
def test_a_pixel_is_read_explained_and_kept_as_a_cell(page, lab, code, app):
    lab.open_new(page, code, toy("c = vec4(1);", "20x20"), app=app)
    run_all(page)
    picture = page.locator(".jp-OutputArea img").first
    picture.hover(position=point_at(picture, 3, 2))
    place = re.match(r"\((\d+), (\d+)\) is \(\1, \2, 0, 255\)", page.get_by_role("tooltip").inner_text())
    assert place and abs(int(place[1]) - 3) <= 1 and abs(int(place[2]) - 2) <= 1
    picture.click(position=point_at(picture, 3, 2))
    # The picture is not the last one that was drawn.
    expect(page.locator(".shaderbook-inspector")).to_contain_text(f"({place[1]}, {place[2]}, 0, 255)")
    expect(page.locator(".shaderbook-inspector")).to_contain_text("floor(")
    page.get_by_role("button", name="Keep as a cell").click()
    expect(page.locator(".jp-Cell")).to_have_count(3)
    assert sources(page)[1] == f"%explain {place[1]} {place[2]}\n%trace {place[1]} {place[2]}"
    expect(page.locator(".jp-Cell").nth(1).locator(".jp-OutputArea")).to_contain_text(
        f"({place[1]}, {place[2]}, 0, 255)"
    )


def test_a_click_on_a_playing_shader_is_about_its_moment(page, lab):
    lab.open_new(page, toy("float now = iTime; c.r = now / 10.0;", "60x60"))
    run_all(page)
    page.get_by_role("slider", name="time").fill("4")
    page.locator("[data-scene] canvas").click()
    expect(page.locator(".shaderbook-inspector")).to_contain_text("(102, 0, 0, 255)")


def saved(code, data):
    return nbformat.v4.new_code_cell(code, outputs=[nbformat.v4.new_output("display_data", data)])


def test_a_click_on_a_picture_that_the_kernel_has_not_drawn_says_so(page, lab, kernel):
    lab.open_new(page, saved(RAMP, kernel.run(RAMP).data[-1]))
    page.locator(".jp-OutputArea img").click()
    expect(page.locator(".shaderbook-inspector")).to_contain_text("Run this cell")


def test_a_view_that_is_not_trusted_plays_from_its_data_on_a_click(page, lab, kernel, eventually):
    data, markup = kernel.run(PLAYING).data[-1], "<img id=planted src=x onerror=window.ran=true>"
    packed = re.search('data-scene="([^"]*)"', data["text/html"])[1]
    panel = json.loads(zlib.decompress(base64.b64decode(packed)))
    panel["parameters"] = [{"name": markup, "widget": "menu", "values": [markup]}]
    repacked = base64.b64encode(zlib.compress(json.dumps(panel).encode())).decode()
    data["text/html"] = data["text/html"].replace(packed, repacked) + markup + "<script>window.ran = true</script>"
    data["application/vnd.shaderbook.view.v1"] = markup
    page.add_init_script("""const { compileShader } = WebGL2RenderingContext.prototype;
        WebGL2RenderingContext.prototype.compileShader = function (it) { window.compiled = true; compileShader.call(this, it); };""")
    lab.open_new(page, saved(PLAYING, data))
    expect(page.locator(".jp-OutputArea img")).to_be_visible()
    page.wait_for_timeout(500)
    assert not page.evaluate("window.compiled")
    page.get_by_role("button", name="Start", exact=True).click()
    eventually(lambda: pixel(shown_by(page.locator(".jp-OutputArea canvas")), 0, 0) == RED)
    assert page.evaluate("window.compiled && !window.ran") and page.locator("#planted").count() == 0


def test_without_the_extension_a_view_plays_if_trusted_and_else_says_why_not(page, tmp_path):
    (tmp_path / "config/labconfig").mkdir(parents=True)
    (tmp_path / "config/labconfig/page_config.json").write_text('{"disabledExtensions": {"shaderbook": true}}')
    with Lab(tmp_path) as bare:
        bare.open(page, "03-depth-and-w.ipynb")
        cell = cell_with(page, "depth_func, clear")
        expect(cell.locator("img")).to_be_visible()
        expect(cell.get_by_text("It plays in a trusted notebook")).to_be_visible()
        bare.open_new(page, PLAYING)
        run_all(page)
        expect(page.locator(".jp-RenderedHTML canvas")).to_be_visible()
        expect(page.get_by_text("It plays in a trusted notebook")).to_be_hidden()
