"""A plain Shadertoy player on moderngl. The peer's kernel imports it, and as a script it writes an animation."""

import io
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import moderngl
from PIL import Image

SIZE = (640, 360)
COVER = (
    "#version 300 es\nvoid main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0, 1); }"
)
HEAD = """#version 300 es
precision highp float; precision highp int;
#define HW_PERFORMANCE 1
uniform vec3 iResolution, iChannelResolution[4]; uniform vec4 iMouse, iDate; uniform int iFrame;
uniform float iTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];
uniform highp sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
out vec4 player_color;
"""
MAIN = "\nvoid main() { vec4 c = vec4(0, 0, 0, 1); mainImage(c, gl_FragCoord.xy); player_color = vec4(c.rgb, %s); }"
# With this, llvmpipe compiles one copy of a shader and not two.
IDLE_DISCARD = "if (gl_FragCoord.x < -1.0) discard;"

context = moderngl.create_context(standalone=True, backend="egl")  # type: ignore[arg-type]
screen = context.simple_framebuffer(SIZE)
blank = context.texture((1, 1), 4, bytes(4))
FILTERS = {"nearest": (moderngl.NEAREST,) * 2, "mipmap": (moderngl.LINEAR_MIPMAP_LINEAR, moderngl.LINEAR)}
# The pass that each channel reads, with its filter and its wrap.
Channels = dict[int, tuple[str, str, str]]
# Each pass by its name, in the order of drawing.
passes: dict[str, tuple[Any, Channels]] = {}
buffers: dict[str, list[Any]] = {}


def define(name: str, code: str, channels: Channels) -> None:
    program = context.program(COVER, HEAD + code + MAIN % ("1" if name == "image" else "c.a"))
    passes[name] = context.vertex_array(program, []), channels
    if name != "image" and name not in buffers:
        buffers[name] = [context.framebuffer(context.texture(SIZE, 4, dtype="f4")) for _ in range(2)]


def inputs_at(frame: int) -> dict[str, Any]:
    return {"iResolution": (*SIZE, 1), "iTime": frame / 60, "iTimeDelta": 1 / 60, "iFrameRate": 60, "iFrame": frame}


def set_uniforms(program: Any, values: dict[str, Any]) -> None:
    for uniform, value in values.items():
        if program.get(uniform, None) is not None:
            program[uniform] = value


def draw(name: str, frame: int) -> None:
    shape, channels = passes[name]
    set_uniforms(shape.program, inputs_at(frame) | {f"iChannel{unit}": unit for unit in channels})
    for unit, (source, filtering, wrap) in channels.items():
        texture = buffers[source][0].color_attachments[0] if source in buffers else blank
        if filtering == "mipmap":
            texture.build_mipmaps()
        texture.filter = FILTERS.get(filtering, (moderngl.LINEAR,) * 2)
        texture.repeat_x = texture.repeat_y = wrap == "repeat"
        texture.use(unit)
    (screen if name == "image" else buffers[name][1]).use()
    shape.render(vertices=3)
    buffers.get(name, []).reverse()


def play(frame: int) -> None:
    """The buffers run from frame 0, and the picture is drawn once."""
    names = [name for name in passes if name != "image"]
    for target in (target for name in names for target in buffers[name]):
        target.clear()
    for number in range(frame + 1):
        for name in names:
            draw(name, number)
    draw("image", frame)


def drawing_time(frames: Iterable[int]) -> float:
    started = time.perf_counter()
    for frame in frames:
        play(frame)
        context.finish()
    return time.perf_counter() - started


def driver_time(vertex: str, fragment: str, size: tuple[int, int]) -> float:
    """Of one compile, one draw and the reading of its pixels. The fragment shader must end with its `main`."""
    target, pixels = context.simple_framebuffer(size), bytearray(size[0] * size[1] * 4)
    target.use()
    target.clear()
    target.read_into(pixels, components=4)
    started = time.perf_counter()
    program = context.program(vertex, fragment.removesuffix("}") + IDLE_DISCARD + "}")
    set_uniforms(program, inputs_at(90))
    context.vertex_array(program, []).render(vertices=3)
    target.read_into(pixels, components=4)
    seconds = time.perf_counter() - started
    target.release()
    return seconds


def picture(frame: int) -> Image.Image:
    play(frame)
    return Image.frombytes("RGB", SIZE, screen.read(), "raw", "RGB", 0, -1)


def png(frame: int) -> bytes:
    file = io.BytesIO()
    picture(frame).save(file, "png")
    return file.getvalue()


def animate(shader: str, output: str | None = None) -> None:
    """With no output, it prints the time of the draws alone."""
    define("image", Path(shader).read_text(), {})
    first, later = picture(0), range(2, 240, 2)
    if output:
        first.save(output, save_all=True, append_images=[picture(frame) for frame in later], duration=33)
    else:
        print(drawing_time([0, *later]))


if __name__ == "__main__":
    animate(*sys.argv[1:])
