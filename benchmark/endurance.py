"""Whether a long session slows down or grows."""

import re
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from subprocess import run

import psutil

from benchmark import cells
from benchmark.cells import COVER, HEAD, RED, quoted, vertex
from tests.kernels import Kernel

STEP = HEAD + "uniform highp sampler2D last; out vec4 c; void main() { c = texture(last, vec2(0.5)) + 1.0; }"
FEEDBACK = f"""let gl = canvas(128, 128);
gl.use_program(&gl.program({quoted(COVER)}, {quoted(STEP)}));
let targets = [(); 2].map(|()| gl.framebuffer_with(128, 128, &[RGBA32F]));"""
THOUSAND_FRAMES = """for frame in 0..1000 {
    gl.bind_framebuffer(&targets[frame % 2]);
    gl.uniform("last", targets[1 - frame % 2].texture());
    gl.draw_arrays(TRIANGLES, 0, 3);
}
gl.float_pixel(0, 0)[0]"""


def megabytes(processes: list[psutil.Process]) -> str:
    return f"{sum(process.memory_info().rss for process in processes) / 1e6:.0f}"


def in_all(kernel: Kernel) -> str:
    return megabytes([kernel.process, *kernel.helpers()])


def proportional(kernel: Kernel) -> str:
    return f"{sum(process.memory_full_info().pss for process in (kernel.process, *kernel.helpers())) / 1e6:.0f}"


def without_rust() -> None:
    """One at a time, since processes divide what they share between them."""
    with tempfile.TemporaryDirectory() as home:
        run([shutil.which("shaderbook") or "", "stage", home], check=True)
        (Path(home) / "bin").mkdir()
        shutil.copy(shutil.which("shaderbook") or "", Path(home) / "bin")
        with Kernel(prefix=Path(home), env={"HOME": home, "PATH": home}) as ours:
            ours.run(f"%%shader 400x400\n{cells.smooth()}")
            time.sleep(3)
            print(f"With no Rust, after one picture: {proportional(ours)} MB in proportion")
    with Kernel("python3") as theirs:
        theirs.run(cells.MODERNGL + cells.moderngl_triangle(cells.COVER, cells.smooth()))
        print(f"moderngl, likewise: {proportional(theirs)} MB")


def memory() -> None:
    print()
    without_rust()
    with Kernel() as ours, Kernel("stock") as stock:
        ours.run(cells.rust_triangle(quoted(vertex()), quoted(RED)))
        stock.run(cells.PEER_CRATE)
        stock.run(cells.peer_triangle())
        ours.settle()
        renderer = ours.helpers("renderer")
        rest = [process for process in (ours.process, *ours.helpers()) if process not in renderer]
        print(f"Idle after one picture: {megabytes(rest)} MB and {megabytes(renderer)} MB for the renderer")
        print(f"The stock kernel, likewise: {in_all(stock)} MB")


def ageing(name: str, vary: Callable[[int, str], str]) -> None:
    with Kernel() as kernel:
        times = [kernel.run(vary(n, cells.rust_triangle(quoted(vertex()), quoted(RED)))).seconds for n in range(205)]
    early, late = (median(times[at - 5 : at + 5]) * 1000 for at in (10, 200))
    print(f"Around the 10th and the 200th cell, {name}: {early:.0f} and {late:.0f} ms, {late / early:.2f}×")


def renamed(n: int, cell: str) -> str:
    return re.sub(r"\bgl\b", f"gl{n}", cell)


def endurance() -> None:
    print()
    ageing("one cell, edited", lambda _, cell: cell)
    ageing("a new variable in each", renamed)
    ageing("three new variables in each", lambda n, cell: f"let a{n} = [1.0; 3]; let b{n} = {n};" + renamed(n, cell))
    ageing("a new function in each", lambda n, cell: f"fn draw{n}() -> Canvas {{ {cell} }}\nlet gl = draw{n}();\ngl")
    with Kernel() as kernel:
        for cell in (f"%%vertex V\n{vertex()}", f"%%fragment F\n{RED}", cells.rust_triangle("V", "F")):
            kernel.run(cell)
        sizes = []
        for edit in range(1, 10_001):
            kernel.run(f"%%vertex V\n{vertex()}")
            sizes += [in_all(kernel)] if edit % 2000 == 0 else []
        print(f"MB after each 2,000 of 10,000 shader edits: {', '.join(sizes)}")

        kernel.run(FEEDBACK)
        sizes = []
        for thousands in range(1, 11):
            assert kernel.run(THOUSAND_FRAMES).text == f"{thousands}000.0"
            sizes += [in_all(kernel)] if thousands % 2 == 0 else []
        print(f"MB after each 2,000 of 10,000 frames of feedback: {', '.join(sizes)}")
