"""A live view with every kind of control, and a way to work it."""

from playwright.sync_api import expect

from tests.browser.pictures import agreement, shown_by
from tests.scenes import HELPERS

# A textured cube, rendered to a texture and then tinted, with a uniform block on the way.
CUBE = r"""
let gl = canvas(160, 120);
let target = gl.framebuffer_with(160, 120, &[RGBA16F]);
gl.bind_framebuffer(&target);
gl.enable(DEPTH_TEST);
gl.use_program(&gl.program(
    "#version 300 es\nuniform mat4 view; uniform Sizes { float size; }; in vec3 p; in vec2 uv; out vec2 v; void main() { v = uv; gl_Position = view * vec4(p * size, 1); }",
    "#version 300 es\nprecision highp float; uniform sampler2D skin; in vec2 v; out vec4 c; void main() { c = texture(skin, v); } // </script><b>bold</b>",
));
gl.uniform("view", perspective(0.9, 4.0 / 3.0, 1, 10) * look_at([1, 2, 4], [0, 0, 0], [0, 1, 0]));
gl.uniform("size", 0.8);
gl.uniform("skin", texture(2, 1, [255, 200, 90, 90, 200, 255]).generate_mipmap());
gl.attribute("p", 3, &cube().positions);
gl.attribute("uv", 2, &cube().uvs);
gl.draw_elements(TRIANGLES, &cube().indices);
gl.bind_framebuffer(None);
gl.use_program(&gl.program(COVER, "#version 300 es\nprecision highp float; uniform sampler2D seen; uniform vec3 tint; out vec4 c; void main() { c = vec4(texelFetch(seen, ivec2(gl_FragCoord), 0).rgb * tint, 1); }"));
gl.uniform("seen", target.texture());
gl.uniform("tint", [1, 1, 1]);
gl.draw_arrays(TRIANGLES, 0, 3);
let view = gl.live().slider("size", 0.2..=1.2).color("tint").orbit("view");
view
"""


def drive_the_cube(page, kernel, eventually):
    """Moves each control of the one CUBE view on the page."""
    kernel.run(HELPERS + CUBE)
    page.locator("[data-scene]").scroll_into_view_if_needed()
    canvas, moves = page.locator("[data-scene] canvas"), ""

    def matches(move):
        nonlocal moves
        before = kernel.run(f"view{moves}.picture()").picture
        moves += move
        expected = kernel.run(f"view{moves}.picture()").picture
        assert not move or agreement(before, expected) < 0.95
        eventually(lambda: agreement(shown_by(canvas), expected) > 0.99)

    matches("")
    page.get_by_role("slider", name="size").press("End")
    expect(page.locator("[data-scene] output").first).to_have_text("1.2")
    matches('.at("size", 1.2)')
    page.locator("[data-scene] input[type=color]").fill("#ff8000")
    matches('.at("tint", [1.0, 128.0 / 255.0, 0.0])')
    canvas.scroll_into_view_if_needed()
    box = canvas.bounding_box()
    page.mouse.move(box["x"] + 50, box["y"] + 50)
    page.mouse.down()
    page.mouse.move(box["x"] + 110, box["y"] + 80, steps=3)
    page.mouse.up()
    matches('.at("view", [0.6, 0.3])')
    for _ in range(6):
        canvas.press("ArrowLeft")
    moves = moves.rsplit(".at", 1)[0]
    matches('.at("view", [0.0, 0.3])')
