"""`%trace`, `%probe`, `%explain` and `%passes`, and how the same tools show in Rust cells."""

import base64
import re

import pytest

from tests.kernels import Kernel
from tests.scenes import HELPERS, toy

COMMON = "%%glsl COMMON\nfloat field(float at) {\n    return sqrt(4.0 - at);\n}"
MARCH = """%%shader MARCH 8x2 time=0.5
#include COMMON
void mainImage(out vec4 c, vec2 p) {
    float t = 0.0, unused = iTime;
    for (int i = 0; i < 3; i++) {
        float d = field(p.x + float(i) - 0.5);
        t += d;
    }
    c = vec4(t / 10.0);
}"""


@pytest.fixture(autouse=True)
def march(kernel):
    kernel.run(COMMON)
    return kernel.run(MARCH)


def test_a_note_on_nan_names_a_pixel_whose_trace_finds_the_line(kernel, march):
    assert "`%trace 3 0`" in march.text
    text = kernel.run("%trace 3 0").text
    assert "line 3 of cell COMMON, in `field`, in turn 3 of the loop at line 5 of cell MARCH: sqrt(-1.0)" in text
    assert "unused = 0.5" in text and "shaderbook" not in text
    assert "unused = 2.0" in kernel.run("%trace MARCH (3, 0) time=2").text


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("%probe 0 0 p * 2.0", "p * 2.0 = vec2(1.0, 1.0) at pixel (0, 0) in draw 1"),
        ("%probe 0 0 p.x==0.5 && iTime>=0.5", "p.x==0.5 && iTime>=0.5 = true at"),
        ("%probe MARCH 3 0 d line=6 turn=1", "d = 1.0 at line 6 in turn 1, at pixel (3, 0)"),
        ("%probe 3 0 at line=3 in=COMMON turn=2", "at = 4.0 at line 3 of COMMON in turn 2"),
        ("%probe i line=7", "i at line 7: 2.0 (dark) to 2.0 (light)"),
        ("%probe MARCH p.x", "p.x: 0.5 (dark) to 7.5 (light)"),
        ("%explain 7 1", "Pixel (7, 1) is"),
        ("%passes", "The picture is made in 1 pass"),
    ],
)
def test_each_line_answers_about_the_last_shader(kernel, line, answer):
    assert kernel.run(line).text.startswith(answer)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("%trace", ["x and y", "%trace [NAME] X Y"]),
        ("%trace 9 0", ["outside the 8×2 picture"]),
        ("%trace MARSH 0 0", ["did you mean `MARCH`"]),
        ("%trace nothing 0 0", ["no `%%shader` cell or Rust variable `nothing`"]),
        ("%probe 0 0", ["needs a GLSL expression"]),
        ("%probe 0 0 d", ["declared at line 6 of cell MARCH", "line=6"]),
        ("%probe 0 0 unsued", ["the probed expression", "did you mean `unused`"]),
        ("%probe 0 0 t lines=3", ["did you mean `line`"]),
    ],
)
def test_a_wrong_line_says_its_fix(kernel, line, words):
    kernel.fail(line, *words)


def test_the_lines_follow_a_rust_canvas_too(kernel):
    kernel.run(HELPERS + 'let first = solid("0.2, 0, 0"); solid("0.4, 0, 0")')
    kernel.run("first.depth_image()")
    assert "stored as (102, 0, 0, 255)" in kernel.run("%trace 1 1").text
    assert "stored as (51, 0, 0, 255)" in kernel.run("%trace first 1 1").text
    assert "vertex 1 gets the position (3.0, -1.0, 0.0, 1.0)" in kernel.run("%trace vertex=1").text
    kernel.fail("%trace 1 1 time=2", "no other moments")
    kernel.run(MARCH)
    assert "cell MARCH" in kernel.run("%trace 1 1").text


def test_a_simulation_is_traced_in_its_own_shader(kernel):
    kernel.run(
        toy(
            "vec4 last = texture(iChannel0, p); if (p.x > 1.0) discard; c = last + 0.25;",
            "SUM 2x1 frame=4 iChannel0=self",
        )
    )
    assert "last = (0.0" not in (text := kernel.run("%trace 0 0").text) and "discard" in text
    assert "discards its fragment" in kernel.run("%trace 1 0").text
    kernel.run(toy("vec4 last = texture(iChannel0, p); c = last + 0.25;", "SUM 2x1 frame=2 iChannel0=self"))
    assert "last = (0.5, 0.5, 0.5, 0.5)" in kernel.run("%trace 0 0").text
    kernel.run(toy("c = texture(iChannel0, p);", "2x1 iChannel0=SUM"))
    passes = kernel.run("%passes")
    assert passes.text.count("with cell SUM") == 3 and passes.data[-1]["text/html"].count("<img") == 5


def test_the_lines_need_no_rust(tmp_path):
    with Kernel(env={"PATH": str(tmp_path)}) as alone:
        alone.fail("%trace 0 0", "no picture has been shown yet")
        alone.run(toy("c = vec4(1);"))
        assert len(alone.run("%trace 0 0\n%probe 0 0 c\n%explain 0 0\n%passes").data) == 4


def test_the_lines_have_completion_and_help(kernel):
    assert kernel.complete("%p")["matches"] == ["passes", "probe"]
    assert kernel.complete("%probe 0 0 fie")["matches"] == ["field"]
    assert kernel.complete("%probe 0 0 d tu")["matches"] == ["turn"]
    assert "values that it computed" in kernel.inspect("%trace ")


def test_textures_framebuffers_and_matrices_show_themselves(kernel):
    assert kernel.run("texture(2, 1, [-1.0, 3.0])").text == "texture 2×1\nred: -1.0 (dark) to 3.0 (light)"
    assert kernel.run("canvas(1, 1).framebuffer_with(4, 4, &[RGBA8, RGBA16F])").picture.width > 4 * 192
    assert kernel.run("translation([1, 2, 3])").text.splitlines()[0] == "[ 1.0  0.0  0.0  1.0 ]"


def test_nan_from_a_buffer_or_an_overflow_gets_its_note_too(kernel):
    overflow = kernel.run(toy("c = p.xxxx + 2.0; for (int i = 0; i < 40; i++) c = c * c - c;", "GROWN 2x1"))
    copy = kernel.run(toy("c = texelFetch(iChannel0, ivec2(p), 0);", "2x1 iChannel0=GROWN"))
    assert all("`%trace 0 0`" in result.text for result in (overflow, copy))
    assert "The first infinity is at line 2 of cell GROWN" in kernel.run("%trace GROWN 0 0").text


@pytest.mark.parametrize("line", ["%trace 0 0", "%probe 0 0 gl_FragCoord", "%probe gl_FragCoord"])
def test_the_panorama_of_a_cube_is_not_taken_for_the_users_shader(kernel, line):
    kernel.run("%%shader 4x4\nvoid mainCubemap(out vec4 c, vec2 p, vec3 o, vec3 d) { c = d.xyzz; }")
    kernel.fail(line, "only shows a cube")


def test_the_diagram_of_corners_in_pixels_shows_them_and_the_canvas(kernel):
    result = kernel.run("""let gl = canvas(8, 8);
        gl.use_program(&gl.program("attribute vec4 p; void main() { gl_Position = p; }", "void main() { gl_FragColor = vec4(1); }"));
        gl.attribute("p", 2, [120, 180, 60, 60, 180, 60]);
        gl.draw_arrays(TRIANGLES, 0, 3);
        gl.vertices()""")
    svg = base64.b64decode(re.search('xml;base64,([^"]*)', result.data[-1]["text/html"])[1]).decode()
    places = [float(number) for pair in re.findall(r'<(?:circle|rect) c?x="(.*?)" c?y="(.*?)"', svg) for number in pair]
    assert len(places) == 8 and all(0 < place < 280 for place in places)
