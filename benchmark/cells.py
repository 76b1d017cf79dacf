"""The cells that are timed. Each shader gets a fresh number, so that no cache answers."""

import json
import random

from tests.kernels import ROOT

HEAD = "#version 300 es\nprecision highp float;\n"
RED = HEAD + "out vec4 color;\nvoid main() { color = vec4(1.0, 0.0, 0.0, 1.0); }"
COVER = HEAD + "void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.0, 1.0); }"

MODERNGL = """
import io, moderngl
from IPython.display import Image as Shown
from PIL import Image
ctx = moderngl.create_context(standalone=True, backend="egl")
targets = {}

def start(vertex, fragment, size):
    if size not in targets:
        targets[size] = ctx.simple_framebuffer(size)
    targets[size].use()
    targets[size].clear(0.5, 0.5, 0.5, 1.0)
    return ctx.program(vertex_shader=vertex, fragment_shader=fragment)

def read(size):
    return Image.frombytes("RGBA", size, targets[size].read(components=4), "raw", "RGBA", 0, -1)

def png(image, **options):
    file = io.BytesIO()
    image.save(file, "png", **options)
    return Shown(file.getvalue())

def triangle(vertex, fragment, size):
    ctx.vertex_array(start(vertex, fragment, size), []).render(vertices=3)
    return png(read(size))
"""
PEER_CRATE = f":dep peer = {{ path = {json.dumps(str(ROOT / 'benchmark/peer'))} }}\nlet gl = peer::Canvas::new(400);"


def fresh() -> str:
    return f"{1 + random.random() / 10:.7f}"


def quoted(text: str) -> str:
    """A string literal of Python and of Rust."""
    return json.dumps(text)


def vertex() -> str:
    corner = "float a = radians(90.0 + 120.0 * float(gl_VertexID));"
    return HEAD + f"void main() {{ {corner} gl_Position = vec4(cos(a), sin(a), -0.5, {fresh()}); }}"


def smooth() -> str:
    waves = f"0.5 + 0.5 * cos(t + gl_FragCoord.xyx / vec3(400, 300, 700) * {fresh()} + vec3(0, 2, 4))"
    return HEAD + f"uniform float t;\nout vec4 color;\nvoid main() {{ color = vec4({waves}, 1.0); }}"


def rust_triangle(vertex_shader: str, fragment_shader: str) -> str:
    return f"""let gl = canvas(400, 400);
gl.clear_color(0.5, 0.5, 0.5, 1.0);
gl.clear(COLOR);
gl.use_program(&gl.program({vertex_shader}, {fragment_shader}));
gl.draw_arrays(TRIANGLES, 0, 3);
gl"""


def peer_triangle() -> str:
    return f"let picture = gl.triangle({quoted(vertex())}, {quoted(RED)});\npicture"


def moderngl_triangle(vertex_shader: str, fragment_shader: str = RED, size: tuple[int, int] = (400, 400)) -> str:
    return f"triangle({quoted(vertex_shader)}, {quoted(fragment_shader)}, {size})"


def animation() -> tuple[str, str]:
    ours = f"""let gl = canvas(512, 512);
gl.use_program(&gl.program({quoted(COVER)}, {quoted(smooth())}));
animate(120, |t| {{ gl.clear(COLOR); gl.uniform("t", t); gl.draw_arrays(TRIANGLES, 0, 3); &gl }})"""
    theirs = f"""program = start({quoted(COVER)}, {quoted(smooth())}, (512, 512))
shape, frames = ctx.vertex_array(program, []), []
for frame in range(120):
    program["t"] = frame / 30
    shape.render(vertices=3)
    frames.append(read((512, 512)))
png(frames[0], save_all=True, append_images=frames[1:], duration=33)"""
    return ours, theirs


def dot() -> str:
    corner = f"vec2(gl_VertexID & 1, gl_VertexID >> 1) * 0.012 * {fresh()}"
    return HEAD + f"uniform vec2 at;\nvoid main() {{ gl_Position = vec4(at + {corner}, 0.0, 1.0); }}"


def small_draws(our_shader: str) -> tuple[str, str]:
    """Takes Rust for a `dot` shader."""
    ours = f"""let gl = canvas(400, 400);
gl.clear_color(0.5, 0.5, 0.5, 1.0);
gl.clear(COLOR);
gl.use_program(&gl.program({our_shader}, {quoted(RED)}));
for n in 0..10_000 {{
    gl.uniform("at", [(n % 100) as f32 / 50.0 - 1.0, (n / 100) as f32 / 50.0 - 1.0]);
    gl.draw_arrays(TRIANGLES, 0, 3);
}}
gl"""
    theirs = f"""program = start({quoted(dot())}, {quoted(RED)}, (400, 400))
shape, at = ctx.vertex_array(program, []), program["at"]
for n in range(10_000):
    at.value = (n % 100 / 50 - 1, n // 100 / 50 - 1)
    shape.render(vertices=3)
png(read((400, 400)))"""
    return ours, theirs


MESH = (
    """let mesh = buffer((0..3_000_000).map(|n| {
    let (cell, corner) = (n / 3, n % 3);
    vec2((cell % 1000 + corner % 2) as f32, (cell / 1000 + corner / 2) as f32) / 500.0 - 1.0
}));""",
    """import numpy
cell, corner = numpy.divmod(numpy.arange(3_000_000), 3)
mesh = ctx.buffer((numpy.stack([cell % 1000 + corner % 2, cell // 1000 + corner // 2], 1) / 500 - 1).astype("f4"))""",
)


def placed() -> str:
    return HEAD + f"in vec2 p;\nvoid main() {{ gl_Position = vec4(p, 0.0, {fresh()}); }}"


def million_triangles(our_shader: str) -> tuple[str, str]:
    """Takes Rust for a `placed` shader. Both draw `MESH`, which an earlier cell has made."""
    ours = rust_triangle(our_shader, quoted(RED)).replace(
        "gl.draw_arrays(TRIANGLES, 0, 3);", 'gl.attribute("p", 2, &mesh);\ngl.draw_arrays(TRIANGLES, 0, 3_000_000);'
    )
    theirs = f"""ctx.vertex_array(start({quoted(placed())}, {quoted(RED)}, (400, 400)), mesh, "p").render()
png(read((400, 400)))"""
    return ours, theirs
