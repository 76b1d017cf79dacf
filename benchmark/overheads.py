"""What the checks that nobody asks for cost."""

from statistics import median

from benchmark.cells import COVER, HEAD, quoted
from benchmark.peers import with_moderngl
from benchmark.workloads import HELPERS

MARCH = """float t = 0.0;
    for (int i = 0; i < 100; i++) {
        float room = length(mod(vec3(p, 1.0) * t, 2.0) - 1.0) - 0.3;
        if (room < 1e-3) break;
        t += room * 0.5;
    }
    c = vec4(t / 20.0);"""
ESCAPE = """vec2 z = vec2(0.0);
    int n = 0;
    while (n < 500 && dot(z, z) < 4.0) { z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + p; n++; }
    c = vec4(float(n) / 500.0);"""

UNCHECKED = """import time
shape, times = ctx.vertex_array(start({vertex}, {fragment}, (400, 400)), []), []
for _ in range(8):
    ctx.finish()
    started = time.perf_counter()
    shape.render(vertices=3)
    ctx.finish()
    times.append(time.perf_counter() - started)
min(times)"""
CHECKED = """let gl = canvas(400, 400);
gl.use_program(&gl.program({vertex}, {fragment}));
gl.draw_arrays(TRIANGLES, 0, 3);
gl.time_last_draw().as_secs_f64()"""
NOTES = """let mut seconds = [0.0; 2];
for round in 0..600 {
    let (gl, clock) = (scene(160_000, 3, round as f64 / 601.0), std::time::Instant::now());
    if round % 2 == 0 { assert!(gl.notes().is_empty()) } else { drop(gl.png()) }
    seconds[round % 2] += clock.elapsed().as_secs_f64();
}
seconds[0] / seconds[1]"""


def overheads() -> None:
    print()
    with with_moderngl() as (ours, theirs):
        for name, body in {"a ray march": MARCH, "a Mandelbrot set": ESCAPE}.items():
            fragment = HEAD + f"out vec4 c; void main() {{ vec2 p = gl_FragCoord.xy / 200.0 - 1.0; {body} }}"
            shaders = {"vertex": quoted(COVER), "fragment": quoted(fragment)}
            cells = [(ours, CHECKED.format(**shaders)), (theirs, UNCHECKED.format(**shaders))]
            pairs = [[float(kernel.run(cell).text) for kernel, cell in cells] for _ in range(9)]
            print(f"With the loop check, {name} takes {median(a / b for a, b in pairs):.2f}× its time in moderngl")
        # `notes` does all that showing does, and `png` all but the notes.
        ours.run(HELPERS)
        print(f"With its notes, a healthy picture takes {float(ours.run(NOTES).text):.2f}× the time of its PNG alone")
