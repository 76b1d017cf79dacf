"""shaderbook beside what people would use instead, in turn, through the real jupyter_client."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median

from benchmark import cells
from benchmark.cells import COVER, RED, moderngl_triangle, quoted, smooth, vertex
from tests.kernels import ROOT, Kernel


def report(work: str, peer: str, target: float, times: list[tuple[float, float]], remark: str = "") -> None:
    ours, theirs = (median(side) * 1000 for side in zip(*times, strict=True))
    print(
        f"| {work} | {ours:.1f} ms | {peer}, {theirs:.1f} ms | {ours / theirs:.2f}×{remark} | {target}× |", flush=True
    )


@contextmanager
def with_moderngl() -> Iterator[tuple[Kernel, Kernel]]:
    with Kernel() as ours, Kernel("python3") as theirs:
        ours.run("canvas(1, 1)")
        theirs.run(cells.MODERNGL)
        ours.settle()
        yield ours, theirs


def in_turn(
    kernels: tuple[Kernel, Kernel], runs: int, pair: Callable[[], tuple[str, str]]
) -> list[tuple[float, float]]:
    """The first run of each is not counted."""
    times = []
    for _ in range(runs + 1):
        ours, theirs = (kernel.run(cell) for kernel, cell in zip(kernels, pair(), strict=True))
        assert ours.picture.size == theirs.picture.size
        times.append((ours.seconds, theirs.seconds))
    return times[1:]


def glsl() -> None:
    with with_moderngl() as kernels:
        for cell in (f"%%vertex V\n{vertex()}", f"%%fragment F\n{RED}", cells.rust_triangle("V", "F")):
            kernels[0].run(cell)

        def edit() -> tuple[str, str]:
            return f"%%vertex V\n{vertex()}", moderngl_triangle(vertex())

        def full_screen() -> tuple[str, str]:
            return f"%%shader 1920x1080\n{smooth()}", moderngl_triangle(COVER, smooth(), (1920, 1080))

        report("edit a vertex shader in a GLSL cell; 400×400", "moderngl", 0.4, in_turn(kernels, 40, edit))
        same = edit()
        report("run an unchanged shader again", "moderngl", 0.33, in_turn(kernels, 40, lambda: same))
        shader = smooth()
        ours = kernels[0].run(f"%%shader 1920x1080\n{shader}")
        theirs = kernels[1].run(moderngl_triangle(COVER, shader, (1920, 1080)))
        size = f", PNG {len(ours.data[-1]['image/png']) / len(theirs.data[-1]['image/png']):.2f}× its size"
        report("edit a smooth shader; 1920×1080", "moderngl", 0.3, in_turn(kernels, 15, full_screen), size)


def compare_draws(
    work: str,
    target: float,
    kernels: tuple[Kernel, Kernel],
    shader: Callable[[], str],
    scene: Callable[[str], tuple[str, str]],
) -> None:
    """The whole Rust cell; that cell by its own clock, which leaves out its compile; and an edit in a GLSL cell."""
    report(work, "moderngl", target, in_turn(kernels, 15, lambda: scene(quoted(shader()))))
    times = []
    for ours, theirs in (scene(quoted(shader())) for _ in range(15)):
        timed = (
            f'let clock = std::time::Instant::now();\n{ours}.show();\nprint!("{{}}", clock.elapsed().as_secs_f64());'
        )
        times.append((float(kernels[0].run(timed).stream()), kernels[1].run(theirs).seconds))
    report("the same, without the Rust compile", "moderngl", target, times)
    for cell in (f"%%vertex HEAVY\n{shader()}", scene("HEAVY")[0]):
        kernels[0].run(cell)
    times = in_turn(kernels, 15, lambda: (f"%%vertex HEAVY\n{shader()}", scene("HEAVY")[1]))
    report("the same, edited in a GLSL cell", "moderngl", target, times)


def heavy() -> None:
    with with_moderngl() as kernels:
        report("120 frames of 512×512 to an animated PNG", "moderngl", 0.5, in_turn(kernels, 3, cells.animation))
        compare_draws("10,000 small draws", 0.5, kernels, cells.dot, cells.small_draws)
        for kernel, cell in zip(kernels, cells.MESH, strict=True):
            kernel.run(cell)
        compare_draws("one draw of a million triangles", 1.1, kernels, cells.placed, cells.million_triangles)


def launch(name: str, *code: str) -> float:
    started = time.perf_counter()
    with Kernel(name) as kernel:
        assert [kernel.run(cell) for cell in code][-1].picture
        return time.perf_counter() - started


def rust() -> None:
    def edit() -> tuple[str, str]:
        return cells.rust_triangle(quoted(vertex()), quoted(RED)), cells.peer_triangle()

    with Kernel() as ours, Kernel("stock") as theirs:
        theirs.run(cells.PEER_CRATE)
        report("edit a Rust cell that draws", "stock evcxr", 0.45, in_turn((ours, theirs), 20, edit))

        def after_another() -> tuple[str, str]:
            for kernel in (ours, theirs):
                kernel.run("let between = 1;")
            return edit()

        report(
            "the same, with another cell run between", "stock evcxr", 0.45, in_turn((ours, theirs), 20, after_another)
        )
    times = [(launch("shaderbook", edit()[0]), launch("stock", cells.PEER_CRATE, edit()[1])) for _ in range(2)]
    report("launch to the first Rust picture", "stock evcxr", 0.12, times)


def first_shader() -> None:
    def both() -> tuple[float, float]:
        ours = launch("shaderbook", f"%%shader\n{smooth()}")
        return ours, launch("python3", cells.MODERNGL + moderngl_triangle(COVER, smooth()))

    report("launch to the first `%%shader` picture", "moderngl", 0.5, [both() for _ in range(9)])


def lessons() -> None:
    def nbconvert(name: str) -> float:
        with tempfile.TemporaryDirectory() as folder:
            options = [
                "--to=notebook",
                "--execute",
                f"--ExecutePreprocessor.kernel_name={name}",
                f"--output-dir={folder}",
            ]
            started = time.perf_counter()
            four = map(str, sorted(ROOT.glob("notebooks/0[1-4]-*.ipynb")))
            subprocess.run([sys.executable, "-m", "nbconvert", *options, *four], check=True, capture_output=True)
            return time.perf_counter() - started

    report("nbconvert of the four lessons", "stock evcxr", 0.3, [(nbconvert("shaderbook"), nbconvert("stock"))])
