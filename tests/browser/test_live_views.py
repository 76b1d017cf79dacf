"""Live views in exported HTML and in saved pages, against the renderer's pixels for the same values."""

import json
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.cube import CUBE, drive_the_cube
from tests.browser.pictures import agreement, shown_by
from tests.kernels import LIBRARY, pixel
from tests.scenes import BLACK, COUNTED, COUNTER, GREY, HELPERS, RED, WHITE, near, toy


def export(page, folder, cells, kernel="shaderbook"):
    nbformat.write(
        nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells]), folder / "views.ipynb"
    )
    command = [
        sys.executable,
        "-m",
        "nbconvert",
        "--to=html",
        "--execute",
        f"--ExecutePreprocessor.kernel_name={kernel}",
    ]
    subprocess.run([*command, "--ExecutePreprocessor.startup_timeout=300", folder / "views.ipynb"], check=True)
    open_offline(page, folder / "views.html")


def open_offline(page, path):
    page.route("http*://**", lambda route: route.abort())
    page.goto(path.as_uri())


def open_cell(page, folder, result):
    (folder / "cell.html").write_text("<!doctype html><meta charset=utf-8>" + result.data[-1]["text/html"])
    open_offline(page, folder / "cell.html")
    return page.locator("canvas")


@pytest.mark.parametrize("name", ["shaderbook", "stock"])
def test_controls_work_in_exported_html(page, kernel, tmp_path, eventually, name):
    export(page, tmp_path, [LIBRARY, HELPERS, CUBE], name)
    drive_the_cube(page, kernel, eventually)
    assert page.locator(".jp-OutputArea b").count() == 0


def test_a_saved_page_stands_alone_and_turns_by_touch(page, kernel, folder, eventually):
    kernel.run(HELPERS + CUBE + '.save("alone.html");')
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    open_offline(page, folder / "alone.html")
    expect(page.locator("canvas")).to_be_visible()
    touch = page.context.new_cdp_session(page)
    for kind, points in [("touchStart", [{"x": 40, "y": 50}]), ("touchMove", [{"x": 120, "y": 50}]), ("touchEnd", [])]:
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expected = kernel.run('view.at("view", [0.8, 0.0]).picture()').picture
    eventually(lambda: agreement(shown_by(page.locator("canvas")), expected) > 0.99)
    assert [url for url in requests if not url.startswith(("file:", "data:"))] == []


def test_without_webgl_the_still_shows(page, kernel, folder):
    page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
    open_cell(page, folder, kernel.run(toy("c.r = 1.0 + iTime;", "20x20")))
    expect(page.get_by_text("This is a still, because this browser has no WebGL2.")).to_be_visible()
    expect(page.locator("img")).to_be_visible()
    assert pixel(shown_by(page.locator("img")), 0, 0) == RED


def wait_for_frame(page, frame):
    count = page.locator("footer output").element_handle()
    page.wait_for_function("([count, frame]) => parseInt(count.textContent.slice(6)) > frame", arg=[count, frame])


def let_the_page_paint(page):
    """Counts paints, since a busy machine may make none in a fixed time."""
    page.evaluate("async () => { for (let n = 0; n < 20; n++) await new Promise(requestAnimationFrame); }")


def test_time_plays_pauses_is_scrubbed_restarts_and_resets(page, kernel, folder, eventually):
    shader = "%%shader 20x20 time=20\nuniform float k; // slider 0..1 = 1\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(iTime / 100.0, k, 0, 1); }"
    canvas, clock = open_cell(page, folder, kernel.run(shader)), page.locator("output").last

    def shows(time, k):
        expect(clock).to_have_text(f"{time:.2f} s")
        eventually(lambda: near(pixel(shown_by(canvas), 0, 0), (time * 2.55, 255 * k, 0, 255)))

    expect(clock).not_to_have_text("20.00 s")
    page.get_by_role("button", name="Pause").press("Enter")
    let_the_page_paint(page)
    time = float(clock.text_content().removesuffix(" s"))
    let_the_page_paint(page)
    assert time > 20
    shows(time, 1)
    page.get_by_role("slider", name="k").press("Home")
    page.get_by_role("slider", name="time").fill("30")
    shows(30, 0)
    page.get_by_role("button", name="Restart").click()
    shows(0, 0)
    page.get_by_role("button", name="Reset").click()
    shows(20, 1)


def test_a_slider_shows_digits_enough(page, kernel, folder):
    uniforms = "uniform int n; // slider 0..20000 = 12345\nuniform float x; // slider -0.74365..-0.74363 = -0.74364\n"
    open_cell(
        page,
        folder,
        kernel.run(f"%%shader 8x8\n{uniforms}void mainImage(out vec4 c, vec2 p) {{ c = vec4(n, x, 0, 1); }}"),
    )
    expect(page.locator("output")).to_have_text(["12345", "-0.74364"])
    page.get_by_role("slider", name="x").press("ArrowRight")
    expect(page.locator("output").last).to_have_text("-0.7436398")


KEEP_CONTEXT = """const { getContext } = HTMLCanvasElement.prototype;
HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    const made = getContext.call(this, kind, ...rest);
    return kind === "webgl2" ? (window.gl = made) : made;
};"""


def test_a_simulation_starts_again_when_its_context_is_lost(page, kernel, folder):
    page.add_init_script(KEEP_CONTEXT)
    kernel.run(COUNTER)
    canvas = open_cell(page, folder, kernel.run(COUNTED))
    wait_for_frame(page, 10)
    page.evaluate("(window.lost = gl).getExtension('WEBGL_lose_context').loseContext()")
    page.wait_for_function("gl !== lost")
    wait_for_frame(page, 10)
    assert pixel(shown_by(canvas), 0, 0) == RED


def test_where_floats_cannot_be_filtered_the_still_stays(page, kernel, folder):
    page.add_init_script("""const { getExtension } = WebGL2RenderingContext.prototype;
        WebGL2RenderingContext.prototype.getExtension = function (name) { return name.endsWith("float_linear") ? null : getExtension.call(this, name); };""")
    kernel.run(COUNTER)
    open_cell(page, folder, kernel.run(COUNTED))
    expect(page.get_by_text("cannot filter textures of floats")).to_be_visible()
    assert pixel(shown_by(page.locator("img:visible")), 0, 0) == RED


def test_a_swipe_scrolls_the_page_until_the_view_is_tapped(page, kernel, folder):
    canvas = open_cell(page, folder, kernel.run(HELPERS + CUBE))
    expect(canvas).to_be_visible()
    page.evaluate("document.body.style.height = '5000px'")
    touch = page.context.new_cdp_session(page)

    def swipe():
        page.evaluate("scrollTo(0, 0)")
        for kind, y in [("touchStart", 110), *(("touchMove", y) for y in range(100, 10, -10)), ("touchEnd", None)]:
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": 80, "y": y}] if y else []})
            page.wait_for_timeout(100)
        return page.evaluate("scrollY")

    assert swipe() > 40
    page.wait_for_timeout(500)
    canvas.tap()
    assert swipe() == 0


@pytest.mark.parametrize(
    "code", ["sweep(0..8, |_| canvas(200, 200))", 'let gl = solid("1, 0, 0"); check(&gl, canvas(400, 400))']
)
def test_labels_can_be_read_in_a_narrow_window(page, kernel, folder, code):
    page.set_viewport_size({"width": 600, "height": 800})
    open_cell(page, folder, kernel.run(HELPERS + code))
    labels = page.locator(".shaderbook-tile > div")
    assert labels.count() >= 2 and all(label.bounding_box()["height"] >= 14 for label in labels.all())
    assert page.evaluate("document.documentElement.scrollWidth") == 600


def test_an_output_that_the_first_release_saved_plays_beside_a_new_one(page, kernel, folder, eventually):
    old = (Path(__file__).parent / "saved-by-0.1.html").read_text()
    new = kernel.run(toy("c.g = 1.0 + iTime;", "20x20")).data[-1]["text/html"]
    (folder / "both.html").write_text("<!doctype html><meta charset=utf-8>" + new + old)
    open_offline(page, folder / "both.html")
    expect(page.locator("canvas")).to_have_count(2)
    assert pixel(shown_by(page.locator("canvas").last), 10, 10) == GREY
    page.get_by_role("slider", name="w").fill("0.5")
    eventually(lambda: pixel(shown_by(page.locator("canvas").last), 10, 10) == RED)


def test_the_mouse_reaches_the_shader_as_on_shadertoy(page, kernel, folder, eventually):
    canvas = open_cell(page, folder, kernel.run(toy("c = vec4(iMouse.xy / 255.0, iMouse.z < 0.0, 1);", "200x200")))
    canvas.click(position={"x": 150, "y": 160})
    eventually(lambda: near(pixel(shown_by(canvas), 0, 0), (150, 40, 255, 255)))


def test_a_simulation_advances_a_step_a_frame(page, kernel, folder):
    kernel.run(toy("c = texture(iChannel0, p) + 1.0;", "STEPS 4x4 iChannel0=self"))
    canvas = open_cell(
        page,
        folder,
        kernel.run(toy("c.r = float(texture(iChannel0, p).r == float(iFrame + 1));", "4x4 iChannel0=STEPS")),
    )
    wait_for_frame(page, 10)
    assert pixel(shown_by(canvas), 0, 0) == RED


def test_forty_views_all_work_and_those_off_screen_cost_nothing(page, tmp_path, eventually):
    page.add_init_script(
        """window.drawn = new Set();
        const { drawImage } = CanvasRenderingContext2D.prototype;
        CanvasRenderingContext2D.prototype.drawImage = function (...all) { drawn.add(this.canvas); drawImage.apply(this, all); };"""
    )
    export(
        page,
        tmp_path,
        [toy(f"c = vec4({number * 5}.0 / 255.0, step(1e-3, iTime), 0, 1);", "100x300") for number in range(40)],
    )
    for number in [*range(40), 0]:
        view = page.locator("[data-scene]").nth(number)
        view.scroll_into_view_if_needed()
        eventually(
            lambda view=view, number=number: pixel(shown_by(view.locator("canvas")), 0, 0) == (number * 5, 255, 0, 255)
        )
    let_the_page_paint(page)
    page.evaluate("drawn.clear()")
    let_the_page_paint(page)
    assert 1 <= page.evaluate("drawn.size") <= 4


def test_a_sweep_is_scrubbed_and_its_labels_stay_text(page, kernel, folder, eventually):
    labels = ["0, 0, 1", "1, 0, 0 /* </script><b>bold</b> */"]
    canvas = open_cell(page, folder, kernel.run(HELPERS + f"sweep({json.dumps(labels)}, solid).scrub()"))
    page.get_by_role("combobox").select_option(label=labels[1])
    eventually(lambda: pixel(shown_by(canvas), 0, 0) == RED)
    assert page.locator("b").count() == 0


def test_each_parameter_of_a_sweep_has_its_own_control(page, kernel, folder, eventually):
    code = 'sweep2([0.0, 0.4, 1.0], [false, true], |red, blue| solid(&format!("{red:?}, 0, {blue}"))).named("red, blue").scrub()'
    canvas = open_cell(page, folder, kernel.run(HELPERS + code))
    page.get_by_role("slider", name="red").press("ArrowRight")
    page.get_by_role("checkbox", name="blue").check()
    eventually(lambda: pixel(shown_by(canvas), 0, 0) == (102, 0, 255, 255))
    expect(page.locator("output").first).to_have_text("0.4")


def test_the_mouse_is_under_the_pointer_in_a_smaller_buffer(page, kernel, folder, eventually):
    kernel.run(toy("c = vec4(distance(p, iMouse.xy) < 2.0, 0, 0, 1);", "SMALL 20x10"))
    shown = kernel.run(toy("c = texture(iChannel0, p / iResolution.xy);", "200x200 iChannel0=SMALL"))
    canvas = open_cell(page, folder, shown)
    canvas.click(position={"x": 150, "y": 60})
    eventually(lambda: pixel(shown_by(canvas), 150, 140) == RED)
    assert pixel(shown_by(canvas), 0, 0) == BLACK


def test_keys_are_held_pressed_for_a_frame_and_toggled(page, kernel, folder, eventually):
    key = "texelFetch(iChannel0, ivec2(65, {}), 0).r"
    body = f"c = vec4({key.format(0)}, texture(iChannel1, p).g + {key.format(1)} / 255.0, {key.format(2)}, 1);"
    canvas = open_cell(page, folder, kernel.run(toy(body, "40x40 iChannel0=keyboard iChannel1=self")))
    canvas.click()
    for act, expected in [("down", (255, 1, 255)), ("up", (0, 1, 255)), ("down", (255, 2, 0)), ("up", (0, 2, 0))]:
        getattr(page.keyboard, act)("a")
        eventually(lambda expected=expected: pixel(shown_by(canvas), 0, 0)[:3] == expected)


def test_passes_keep_their_order_their_discarded_pixels_and_their_cubes_in_the_page(page, kernel, folder):
    kernel.run(toy("c = texture(iChannel0, p) + 1.0;", "EARLY 4x4 iChannel0=LATE"))
    kernel.run(toy("c = texture(iChannel0, p) + 1.0;", "LATE 4x4 iChannel0=EARLY"))
    kernel.run(toy("if (iFrame > 1) discard; c = vec4(iFrame);", "KEPT 4x4"))
    kernel.run(
        "%%shader TURNS 4x4 iChannel0=self\nvoid mainCubemap(out vec4 c, vec2 p, vec3 o, vec3 d) { c = 1.0 - texture(iChannel0, -d); }"
    )
    facts = "texture(iChannel0, p).r == float(2 * iFrame + 1), texture(iChannel1, p).r == float(iFrame % 2), texture(iChannel2, vec3(1, 0, 0)).r == float(1 - iFrame % 2)"
    result = kernel.run(toy(f"c = vec4({facts}, 1);", "4x4 frame=9 iChannel0=EARLY iChannel1=KEPT iChannel2=TURNS"))
    canvas = open_cell(page, folder, result)
    wait_for_frame(page, 10)
    assert [pixel(result.picture, 0, 0), *(pixel(shown_by(canvas), 0, 0) for _ in range(9))] == [WHITE] * 10


def test_each_component_and_each_chained_cell_has_its_own_slider(page, kernel, folder, eventually):
    cell = "%%shader {}\nuniform {} k; // slider 0..1 = 0\nvoid mainImage(out vec4 c, vec2 p) {{ {} }}"
    kernel.run(cell.format("FIRST 4x4", "vec2", "c = vec4(k, 0, 1);"))
    second = cell.format("SECOND 4x4 iChannel0=FIRST", "float", "c = texture(iChannel0, p); c.b = k;")
    canvas = open_cell(page, folder, kernel.run(second))
    for label, expected in [("FIRST.k.y", (0, 255, 0, 255)), ("SECOND.k", (0, 255, 255, 255)), ("FIRST.k.x", WHITE)]:
        page.get_by_role("slider", name=label).press("End")
        eventually(lambda expected=expected: pixel(shown_by(canvas), 0, 0) == expected)


def drag(page, canvas, right, down):
    box = canvas.bounding_box()
    page.mouse.move(box["x"] + 20, box["y"] + 20)
    page.mouse.down()
    page.mouse.move(box["x"] + 20 + right, box["y"] + 20 + down)
    page.mouse.up()


def test_an_orbit_moves_the_eye_and_the_normals_and_zooms(page, kernel, folder, eventually):
    scene = r"""
    let (gl, eye, model) = (canvas(120, 120), vec3(1.0, 2.0, 5.0), rotation([1, 2, 3], 0.7) * scaling([1.0, 0.5, 0.8]));
    gl.use_program(&gl.program(
        "#version 300 es\nuniform mat4 projection, view, model; uniform Shared { mat3 normals; vec3 eye; }; in vec4 position; in vec3 normal; out vec3 v;
        void main() { v = vec3(normalize(normals * normal).xy, normalize(eye).x); gl_Position = projection * view * model * position; }",
        "#version 300 es\nin highp vec3 v; out highp vec4 c; void main() { c = vec4(v * 0.5 + 0.5, 1); }",
    ));
    let view = look_at(eye, [0, 0, 0], [0, 1, 0]);
    gl.enable(DEPTH_TEST);
    gl.uniform("projection", perspective(0.7, 1, 1, 20));
    gl.uniform("view", view);
    gl.uniform("model", model);
    gl.uniform("normals", normal_matrix(view * model));
    gl.uniform("eye", eye);
    gl.attribute("position", 3, &cube().positions);
    gl.attribute("normal", 3, &cube().normals);
    gl.draw_elements(TRIANGLES, &cube().indices);
    let turning = gl.live().orbit("view").eye("eye").normal_matrix("normals").zoom("projection");
    turning"""
    canvas = open_cell(page, folder, kernel.run(scene))

    def shows(orbit):
        expected = kernel.run(f'turning.at("view", {orbit}).picture()').picture
        eventually(lambda: agreement(shown_by(canvas), expected) > 0.99)

    drag(page, canvas, 80, 30)
    shows([0.8, 0.3])
    canvas.press("+")
    shows([0.8, 0.3, 1.25])
    page.mouse.wheel(0, 400)
    shows([0.8, 0.3, 0.625])


COUNTING = """
let gl = canvas(4, 4);
let (mut a, mut b) = (gl.framebuffer_with(4, 4, &[FORMAT]), gl.framebuffer_with(4, 4, &[FORMAT]));
let count = gl.program(COVER, "#version 300 es\\nuniform highp SAMPLER last; out highp OUTPUT c; void main() { c = texelFetch(last, ivec2(0), 0) + OUTPUT(1); }");
let show = gl.program(COVER, "#version 300 es\\nuniform highp SAMPLER last, before; out highp vec4 c;
    void main() { highp int n = int(texture(last, vec2(0)).r); c = vec4(vec3(n % 256, n / 256, n - int(texture(before, vec2(0)).r)) / 255.0, 1); }");
let step = |from: &Framebuffer, to: &Framebuffer| {
    gl.bind_framebuffer(to);
    gl.use_program(&count);
    gl.uniform("last", from.texture().filter(NEAREST, NEAREST));
    gl.draw_arrays(TRIANGLES, 0, 3);
    gl.bind_framebuffer(None);
    gl.use_program(&show);
    gl.uniform("last", to.texture().filter(NEAREST, NEAREST));
    gl.uniform("before", from.texture());
    gl.draw_arrays(TRIANGLES, 0, 3);
};
for _ in 0..EARLIER {
    step(&a, &b);
    (a, b) = (b, a);
}
gl.simulate([&a, &b], |[from, to]| { step(from, to); [to, from] })
"""


@pytest.mark.parametrize(("format", "prefix", "earlier"), [("R32F", "", 0), ("RGBA32F", "", 1031), ("R16UI", "u", 300)])
def test_a_simulation_in_rust_goes_on_from_its_still(page, kernel, folder, eventually, format, prefix, earlier):
    words = {"FORMAT": format, "SAMPLER": f"{prefix}sampler2D", "OUTPUT": f"{prefix}vec4", "EARLIER": str(earlier)}
    result = kernel.run(HELPERS + re.sub("|".join(words), lambda word: words[word[0]], COUNTING))

    def count(picture):
        low, high, step, _ = pixel(picture, 0, 0)
        assert step == 1
        return high * 256 + low

    assert count(result.picture) == earlier + 1
    canvas = open_cell(page, folder, result)
    eventually(lambda: count(shown_by(canvas)) > earlier + 10)


def test_particles_go_on_by_transform_feedback_under_a_slider(page, kernel, folder, eventually):
    scene = r"""
    let gl = canvas(1, 1);
    let step = gl.program("#version 300 es\nuniform float speed; in float x; out float next; void main() { next = min(x + speed, 0.8); }", "#version 300 es\nvoid main() {}");
    let show = gl.program(
        "#version 300 es\nin float x; out float v; void main() { v = x; gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1.0; }",
        "#version 300 es\nin highp float v; out highp vec4 c; void main() { c = vec4(v, 0, 0, 1); }",
    );
    gl.simulate(buffer([0.2]), |x| {
        gl.use_program(&step);
        gl.attribute("x", 1, x);
        let [next] = gl.transform_feedback(["next"], 0, 1);
        gl.use_program(&show);
        gl.attribute("x", 1, &next);
        gl.draw_arrays(POINTS, 0, 1);
        next
    }).slider("speed", 0.0..=0.05)"""
    canvas = open_cell(page, folder, kernel.run(scene))
    assert pixel(shown_by(canvas), 0, 0) == (51, 0, 0, 255)
    page.get_by_role("slider", name="speed").press("End")
    eventually(lambda: pixel(shown_by(canvas), 0, 0) == (204, 0, 0, 255))


def test_an_srgb_framebuffer_plays_as_its_still_shows(page, kernel, folder):
    scene = 'let gl = canvas(4, 4); gl.bind_framebuffer(&gl.framebuffer_with(4, 4, &[SRGB8_ALPHA8])); shade(&gl, "", "color = vec4(0.5, 0, 0, 1);").live()'
    assert near(pixel(shown_by(open_cell(page, folder, kernel.run(HELPERS + scene))), 0, 0), (188, 0, 0, 255))
