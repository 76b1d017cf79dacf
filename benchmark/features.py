"""Each feature at its usual size and at ten times that: the whole cell, and the library's own part of it."""

import tempfile
from collections.abc import Callable
from statistics import median

from benchmark.cells import COVER, HEAD, fresh, quoted
from tests.kernels import Kernel

FRAGMENT = HEAD + "uniform float t; out vec4 c; void main() { vec2 p = gl_FragCoord.xy / 400.0; c = vec4(p, t, 1); }"
SCENE = f"""
/// So many draws, each over the last, on a canvas of this many pixels.
fn scene(pixels: usize, draws: usize, t: f64) -> Canvas {{
    let gl = canvas(pixels.isqrt(), pixels.isqrt());
    gl.use_program(&gl.program({quoted(COVER)}, {quoted(FRAGMENT)}));
    for draw in 0..draws {{
        gl.uniform("t", (t + draw as f64 / 7.0).fract());
        gl.draw_arrays(TRIANGLES, 0, 3);
    }}
    gl
}}"""
# The usual size, and code in which `n` is the size and `t` a fresh number.
FEATURES = {
    "show, by pixels": (160_000, "scene(n, 1, t).show();"),
    "`pixel` calls": (10_000, "let gl = scene(160_000, 1, t); for i in 0..n { gl.pixel(i % 400, i / 400); }"),
    "draw, then `pixel`": (
        100,
        "let gl = scene(64, 1, t); for _ in 0..n { gl.draw_arrays(POINTS, 0, 1); gl.pixel(0, 0); }",
    ),
    "texture, by texels": (250_000, "sampled(texture(n / 500, 500, vec![(t * 1e3) as u32 as u8; n * 4]), t).show();"),
    "`save` and `load_texture`, by pixels": (160_000, 'scene(n, 1, t).save("a.png"); load_texture("a.png");'),
    "`sweep`, by tiles": (8, "sweep(0..n, |i| scene(40_000, 1, t + i as f64 / 99.0)).show();"),
    "`animate`, by frames": (30, "animate(n, |s| scene(40_000, 1, t + s as f64 / 11.0)).show();"),
    "GIF, by frames": (10, "animate(n, |s| scene(40_000, 1, t + s as f64 / 11.0)).gif();"),
    "`explain`, by draws": (4, "scene(160_000, n, t).explain(9, 9).show();"),
    "`probe`, by draws": (4, 'scene(160_000, n, t).probe(9, 9, &format!("p * {t}")).show();'),
    "`probe_image`, by pixels": (160_000, 'scene(n, 1, t).probe_image("p").show();'),
    "`vertices`, by vertices": (300, "let gl = scene(64, 1, t); gl.draw_arrays(POINTS, 0, n); gl.vertices().show();"),
    "a note, by pixels": (
        160_000,
        "let gl = scene(n, 1, t); hide_next(&gl); gl.draw_arrays(TRIANGLES, 0, 3); gl.show();",
    ),
    "`depth_image`, by pixels": (160_000, "scene(n, 1, t).depth_image().show();"),
    "`wireframe`, by pixels": (160_000, "scene(n, 1, t).wireframe().show();"),
    "`check`, by pixels": (160_000, "check(scene(n, 1, t), scene(n, 1, t + 0.5)).show();"),
    "`live`, by draws": (100, 'scene(1600, n, t).live().slider("t", 0..=1).show();'),
}
SAMPLER = HEAD + "uniform sampler2D s; uniform float t; out vec4 c; void main() { c = texture(s, vec2(t)) + 0.5; }"
HELPERS = f"""
fn hide_next(gl: &Canvas) {{ gl.enable(DEPTH_TEST); gl.depth_func(GREATER); }}
fn sampled(image: Texture, t: f64) -> Canvas {{
    let gl = canvas(400, 400);
    gl.use_program(&gl.program({quoted(COVER)}, {quoted(SAMPLER)}));
    gl.uniform("s", image);
    gl.uniform("t", t);
    gl.draw_arrays(TRIANGLES, 0, 3);
    gl
}}"""


def measure(kernel: Kernel, code: str, size: int) -> str:
    def once() -> tuple[float, float]:
        timed = f"let (n, t): (usize, f64) = ({size}, {fresh()}); let clock = std::time::Instant::now(); {code}"
        result = kernel.run(f'{{ {timed} println!("{{}}", clock.elapsed().as_secs_f64()); }};')
        return result.seconds, float(result.stream())

    cell, library = (median(side) * 1000 for side in zip(*[once() for _ in range(3)], strict=True))
    return f"{cell:.0f} ({library:.1f})"


def features() -> None:
    with tempfile.TemporaryDirectory() as folder, Kernel(cwd=folder) as kernel:
        kernel.run(SCENE + HELPERS + "let gl = scene(1, 1, 0.0);")
        print("\n| Feature | Size | Cell (library), ms | At ten times the size |\n|---|---|---|---|")
        for name, (size, code) in FEATURES.items():
            times = " | ".join(measure(kernel, code, n) for n in (size, 10 * size))
            print(f"| {name} | {size:,} | {times} |", flush=True)
        requests: dict[str, Callable[[], str]] = {
            "completion": lambda: kernel.client.complete(f"let a = {fresh()}; gl.depth_"),
            "Shift-Tab": lambda: kernel.client.inspect(f"let a = {fresh()}; gl.depth_func"),
            "a Rust cell with an error": lambda: kernel.client.execute(f"let a: i32 = {fresh()};"),
            "a GLSL cell with an error": lambda: kernel.client.execute(f"%%shader\nint a = {fresh()};"),
        }
        for name, request in requests.items():
            print(f"| {name} | | {median(kernel.finish(request()).seconds for _ in range(9)) * 1000:.0f} | |")
