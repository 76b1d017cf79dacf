"""What a `%%shader` cell reads, and in which order its passes run. Expected pixels follow from Shadertoy's rules."""

import struct

import pytest
from PIL import Image

from tests.kernels import pixel
from tests.scenes import BLACK, BLUE, GREEN, HELPERS, RED, WHITE, near, toy

T0, T1 = (f"texelFetch(iChannel{channel}, ivec2(p), 0)" for channel in (0, 1))


def color(kernel, body, header="", at=(0, 0)):
    return pixel(kernel.run(toy(body, f"4x4 {header}")).picture, *at)


def save(path, size, pixels):
    picture = Image.new("RGBA", size)
    picture.putdata(pixels)
    picture.save(path)


def test_cells_that_read_each_other_run_from_the_top(kernel):
    first = toy(f"c = {T0} + 1.0 / 255.0;", "PING 2x2 frame=3 iChannel0=PONG")
    early = kernel.run(first)
    assert "reads zeros, since no cell starts `%%shader PONG` yet" in early.stream("stderr")
    assert pixel(early.picture, 0, 0) == (1, 1, 1, 255)
    # PING sees the last frame of PONG, and PONG this frame of PING. Each adds 1 in each of four frames.
    assert pixel(kernel.run(toy(f"c = {T0} + 1.0 / 255.0;", "PONG 2x2 iChannel0=PING")).picture, 0, 0)[0] == 8
    again = kernel.run(first)
    assert pixel(again.picture, 0, 0)[0] == 7 and not again.stream("stderr")


def test_passes_run_in_the_order_of_their_first_runs(kernel):
    cells = [
        toy(f"c = {T0} + 1.0;", "ONE 4x4 iChannel0=TWO"),
        toy(f"c = {T0} * 2.0;", "TWO 4x4 iChannel0=ONE"),
    ]
    for cell in [*cells, *reversed(cells)]:
        kernel.run(cell)
    body = f"c = vec4({T0}.r, {T1}.r, 0, 0) / 255.0;"
    assert color(kernel, body, "frame=2 iChannel0=ONE iChannel1=TWO") == (7, 14, 0, 255)
    assert color(kernel, body, "frame=2 iChannel1=TWO iChannel0=ONE") == (7, 14, 0, 255)
    assert color(kernel, body, "frame=2 iChannel0=TWO iChannel1=ONE") == (14, 7, 0, 255)


def test_a_long_simulation_is_the_same_however_its_frame_is_reached(kernel):
    def passes(frames, offset):
        kernel.run(toy(f"c = {T0} + 1.0;", "LEADER 4x4 iChannel0=self"))
        kernel.run(toy(f"c = {T0} + {T1} + {offset};", "FOLLOWER 4x4 iChannel0=self iChannel1=LEADER"))
        for frame in frames:
            # The follower has added up 1 to frame + 1.
            body = f"c = vec4({T0}.r == float((iFrame + 1) * (iFrame + 2) / 2));"
            assert color(kernel, body, f"frame={frame} iChannel0=FOLLOWER") == WHITE
        return kernel.run("%passes").text

    assert passes([15, 16, 17, 130, 40, 300], "0.0") == passes([300], "0.00")


def test_an_edit_may_start_to_read_the_last_frame_of_a_later_pass(kernel):
    channels = "EARLY frame=5 iChannel0=TOTAL iChannel1=TICK"
    kernel.run(toy("c = vec4(0);", "EARLY"))
    kernel.run(toy("c = vec4(iFrame);", "TICK 4x4"))
    kernel.run(toy(f"c = {T0} + {T1};", "TOTAL 4x4 iChannel0=self iChannel1=TICK"))
    for green, expected in [("0", 0), (f"{T1}.r", 4)]:
        picture = kernel.run(toy(f"c = vec4({T0}.r, {green}, 0, 0) / 255.0;", f"{channels} 4x4")).picture
        assert pixel(picture, 0, 0) == (10, expected, 0, 255)


def test_a_discarded_pixel_of_a_buffer_keeps_what_it_had_two_frames_ago(kernel):
    assert color(kernel, "if (iFrame > 1) discard; c = vec4(1);", "frame=5 iChannel0=self") == WHITE
    body = "if (iFrame > 1) discard; c = vec4(iFrame, 1 - iFrame, 0, 1);"
    assert [color(kernel, body, f"frame={frame} iChannel0=self") for frame in (70, 71)] == [GREEN, RED]
    assert [color(kernel, body, f"frame={frame}") for frame in (70, 71)] == [RED, RED]


def test_a_discarded_pixel_of_a_picture_is_opaque(kernel):
    assert [color(kernel, "if (p.x < 2.) discard; c = vec4(1);", at=(x, 0)) for x in (0, 3)] == [BLACK, WHITE]


@pytest.mark.parametrize(
    "code",
    [
        "void mainImage(out vec4 c, vec2 p) { float main = 1.0; c = vec4(0, main, 0, 0); }",
        "#ifdef NEVER\nvoid main() {}\n#endif\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(0, HW_PERFORMANCE, 0, 0); }",
        "#ifndef HW_PERFORMANCE\nuniform vec3 iResolution;\n#endif\nvoid mainImage(out vec4 c, vec2 p) { c.g = iResolution.z; }",
        "void inner(out vec4 c, vec2 p);\nvoid mainImage(out vec4 c, vec2 p) { inner(c, p); c = c.grba; }\n"
        "#define mainImage inner\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(1, 0, 0, 1); }",
        "#define mainImage(c, p) mainImage(c, p) { o = vec4(0, 1, 0, 0); }\nvoid mainImage(out vec4 o, vec2 u)",
        "void mainImage(out vec4 c, const vec2 p) { st_assert(p.x < 0.0, 1); c = vec4(1); }",
    ],
)
def test_the_entry_point_is_found_as_on_shadertoy(kernel, code):
    assert pixel(kernel.run(f"%%shader 2x2\n{code}").picture, 0, 0) == GREEN


def test_a_cell_has_mipmaps_on_request_and_else_a_note(kernel):
    kernel.run(toy("c = vec4(p.x < 1.0);", "STRIPE 4x4"))
    body = "c = textureLod(iChannel0, vec2(0.1), 5.);"
    assert near(color(kernel, body, "iChannel0=STRIPE,mipmap"), (64, 64, 64, 255))
    assert "write iChannel0=STRIPE,mipmap" in kernel.run(toy(body, "iChannel0=STRIPE")).stream("stderr")
    assert not kernel.run(toy(body.replace("5.", "0."), "iChannel0=STRIPE")).stream("stderr")


@pytest.mark.parametrize(
    ("options", "place", "expected"),
    [
        ("", "0.5, 0.75", RED),
        (",flip", "0.5, 0.75", (0, 0, 128, 255)),
        (",linear", "0.5, 0.5", (128, 0, 64, 255)),
        (",nearest", "0.5, 0.51", RED),
        (",nearest", "0.5, 1.25", (0, 0, 128, 255)),
        (",nearest,clamp", "0.5, 1.25", RED),
        (",nearest,mirror", "0.5, 1.75", (0, 0, 128, 255)),
        (",srgb", "0.5, 0.25", (0, 0, 55, 255)),
    ],
)
def test_a_channel_has_a_filter_a_wrap_a_flip_and_srgb(kernel, folder, options, place, expected):
    save(folder / "two.png", (1, 2), [RED, (0, 0, 128, 255)])
    kernel.run(toy("c = p.y > 1.0 ? vec4(1, 0, 0, 1) : vec4(0, 0, 128.0 / 255.0, 1);", "TWO_ROWS 1x2"))
    body, wrap = f"c = texture(iChannel0, vec2({place}));", "" if "1." not in place else ",repeat"
    assert near(color(kernel, body, f"iChannel0=two.png{options}"), expected)
    assert near(color(kernel, body, f"iChannel0=TWO_ROWS{wrap}{options}"), expected)


def test_a_cube_map_is_six_files_and_a_volume_one(kernel, folder):
    for face, suffix in enumerate(["", "_1", "_2", "_3", "_4", "_5"]):
        save(folder / f"sky{suffix}.png", (1, 1), [(face, 0, 0, 255)])
    sides = "c = vec4(texture(iChannel0, vec3(-1, 0, 0)).r, texture(iChannel0, vec3(0, 1, 0)).r, texture(iChannel0, vec3(0, 0, -1)).r, 1);"
    assert color(kernel, sides, "iChannel0=sky.png,cube,nearest") == (1, 2, 5, 255)
    (folder / "sky_4.png").unlink()
    kernel.fail(toy(sides, "iChannel0=sky.png,cube"), "sky_4.png")
    volume = struct.pack("<4s3IBBH", b"BIN\n", 1, 1, 3, 1, 0, 0) + bytes([10, 20, 30])
    (folder / "fog.bin").write_bytes(volume)
    body = "c = vec4(texelFetch(iChannel0, ivec3(0, 0, 2), 0).r, iChannelResolution[0].z / 255.0, 0, 1);"
    assert color(kernel, body, "iChannel0=fog.bin") == (30, 3, 0, 255)
    (folder / "fog.bin").write_bytes(volume[:-1])
    kernel.fail(toy(body, "iChannel0=fog.bin"), "fog.bin", "ends before its last texel")


def test_a_cube_pass_is_read_by_direction(kernel):
    cube = "%%shader RAYS 16x16\nvoid mainCubemap(out vec4 c, vec2 p, vec3 origin, vec3 ray) { c = vec4(ray, 1); }"
    assert near(pixel(kernel.run(cube).picture, 384, 128), RED, 3)
    body = "vec3 ray = normalize(vec3(p - 2.0, sin(p.x + 4.0 * p.y))); c = vec4(distance(texture(iChannel0, ray).xyz, ray) < 0.02);"
    assert kernel.run(toy(body, "4x4 iChannel0=RAYS")).picture.convert("RGBA").getcolors() == [(16, WHITE)]


@pytest.mark.parametrize(
    ("source", "size", "note"),
    [
        ("keyboard", (256, 3), ""),
        ("sound", (512, 2), "reads silence"),
        ("video", (640, 360), "reads black"),
        ("camera", (640, 360), "reads black"),
    ],
)
def test_devices_read_as_at_rest(kernel, source, size, note):
    result = kernel.run(toy(f"c.rg = vec2({T0}.r, iChannelResolution[0].xy == vec2{size});", f"2x1 iChannel0={source}"))
    assert pixel(result.picture, 0, 0) == GREEN
    assert note in result.stream("stderr") and bool(note) == bool(result.stream("stderr"))


def test_a_rust_texture_canvas_or_framebuffer_is_a_channel(kernel):
    kernel.run(HELPERS + 'let ink = texture(1, 1, [0_u8, 0, 255, 255]); let paper = solid("0, 1, 0"); let count = 3;')
    kernel.run("let gl = canvas(4, 4); let heat = gl.framebuffer_with(4, 4, &[RGBA32F]); gl.bind_framebuffer(&heat);")
    kernel.run('shade(&gl, "", "color = vec4(4, 0, 0, 4);");')
    assert [color(kernel, f"c = {T0};", f"iChannel0={name}") for name in ("ink", "paper")] == [BLUE, GREEN]
    assert color(kernel, f"c = {T0} / 5.0;", "iChannel0=heat") == (204, 0, 0, 255)
    kernel.run('let paper = solid("1, 0, 0");')
    assert color(kernel, f"c = {T0};", "iChannel0=paper") == RED
    kernel.fail(toy(f"c = {T0};", "iChannel0=count"), "`count` is a i32", "a Texture, a Canvas")
    kernel.fail(toy(f"c = {T0};", "iChannel0=nothing"), "no cell, file or Rust variable `nothing`")


@pytest.mark.parametrize(
    ("header", "words"),
    [
        ("iChannel0=self,nearset", ["did you mean `nearest`"]),
        ("iChannel0=self, nearest", ["write no space"]),
        ("iChannel0=stand-in:wod", ["did you mean `wood`"]),
        ("iChannel0=1,2", ["`iChannel0` is a sampler2D", "a file or a cell"]),
        ("iMouse=1,2", ["4 numbers"]),
        ("frame=40000 iChannel0=self", ["40000 frames", "36000"]),
    ],
)
def test_a_wrong_channel_is_quoted_with_its_fix(kernel, header, words):
    kernel.fail(toy(f"c = {T0} + iMouse;", header), header, *words)


def test_the_first_line_sets_uniforms(kernel):
    code = "%%shader 2x2 tint=0,0.2,1 iMouse=51,0,0,0\nuniform vec3 tint;\nvoid mainImage(out vec4 c, vec2 p) { c.rgb = tint + iMouse.xyz / 255.0; }"
    assert pixel(kernel.run(code).picture, 0, 0) == (51, 51, 255, 255)


def test_chained_cells_keep_their_own_controls(kernel):
    cell = "%%shader {}\nuniform float k; // slider 0..1 = {}\nvoid mainImage(out vec4 c, vec2 p) {{ {} }}"
    kernel.run(cell.format("INNER 2x2", 0.2, "c = vec4(k, 0, 0, 1);"))
    result = kernel.run(cell.format("OUTER 2x2 iChannel0=INNER", 0.4, f"c = {T0}; c.g = k;"))
    assert pixel(result.picture, 0, 0) == (51, 102, 0, 255) and result.text.endswith("[INNER.k, OUTER.k]")
