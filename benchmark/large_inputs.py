"""What users bring, through the kernel, the command and a browser: each at a usual size and at ten times that."""

import json
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from math import isqrt
from pathlib import Path
from statistics import median

import nbformat
import numpy as np
from playwright.sync_api import sync_playwright

from benchmark.cells import fresh
from tests.browser.chromium import launch_on_mesa
from tests.kernels import Kernel

# Takes a size, and gives what to time. That returns its seconds.
Work = Callable[[int], Callable[[], float]]
RUNS = 3


def row(name: str, size: int, work: Work) -> None:
    usual, large = (median(run() for _ in range(RUNS)) * 1000 for run in map(work, (size, 10 * size)))
    print(f"| {name} | {size:,} | {usual:.0f} | {large:.0f} | {large / usual:.1f}× |", flush=True)


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def write_terrain(path: Path, triangles: int) -> None:
    """A grid of hills with no normals, as a scanner gives."""
    side = isqrt(triangles // 2) + 1
    x, z = (axis.ravel() for axis in np.meshgrid(*[np.linspace(-1, 1, side)] * 2))
    points = np.stack([x, 0.1 * np.sin(9 * x) * np.cos(7 * z), z], axis=1).astype("<f4")
    corners = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    faces = (corners + np.array([0, side, 1, 1, side, side + 1])).reshape(-1, 3)
    with path.open("wb") as file:
        if path.suffix == ".obj":
            np.savetxt(file, points, "v %.6f %.6f %.6f")
            np.savetxt(file, faces + 1, "f %d %d %d")
        elif path.suffix == ".stl":
            records = np.zeros(len(faces), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
            records["corners"] = points[faces]
            file.write(bytes(80) + struct.pack("<I", len(faces)) + records.tobytes())
        else:
            records = np.full(len(faces), 3, [("count", "u1"), ("indices", "<i4", 3)])
            records["indices"] = faces
            header = f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\n"
            header += "".join(f"property float {axis}\n" for axis in "xyz")
            header += f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
            file.write(header.encode() + points.tobytes() + records.tobytes())


def meshes(kernel: Kernel, folder: Path) -> None:
    def loading(suffix: str, triangles: int) -> Callable[[], float]:
        write_terrain(folder / f"{triangles}.{suffix}", triangles)
        return lambda: kernel.run(f'let mesh = load_mesh("{triangles}.{suffix}");').seconds

    def using(code: str, triangles: int) -> Callable[[], float]:
        kernel.run(f'let mut mesh = load_mesh("{triangles}.ply");')
        return lambda: kernel.run(f"mesh.positions[0].y = {fresh()} - 1.0; {code}").seconds

    for suffix in ("obj", "stl", "ply"):
        row(f"`load_mesh` of {suffix.upper()}, by triangles", 100_000, partial(loading, suffix))
    row("showing the mesh", 100_000, partial(using, "mesh.show();"))
    for tool in ("explain(200, 150)", "trace(200, 150)", "passes()", "wireframe()"):
        row(f"its `{tool.split('(')[0]}`", 100_000, partial(using, f"mesh.canvas().{tool}.show();"))


def long_shader(lines: int, turns: int = 1) -> str:
    steps = "".join(f"    c = sin(c.yzwx * {1 + line / 1000:.3f} + p.xyxy / 99.0);\n" for line in range(lines))
    start = f"void mainImage(out vec4 c, vec2 p) {{\n    c = vec4({fresh()} + iTime);\n"
    return f"{start}    for (int i = 0; i < {turns}; i++) {{\n{steps}    }}\n}}"


def shaders(kernel: Kernel, folder: Path) -> None:
    def after(cells: Callable[[int], list[str]], line: str) -> Work:
        return lambda size: lambda: [kernel.run(cell) for cell in (*cells(size), line)][-1].seconds

    def chain(count: int) -> list[str]:
        code = "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p / 400.0) + p.xyxy / 4e3 * %s; }"
        return [f"%%shader P{at} {f'iChannel0=P{at - 1}' * (at > 0)}\n{code % fresh()}" for at in range(count)]

    def importing(lines: int) -> Callable[[], float]:
        tab = {"type": "image", "code": long_shader(lines), "inputs": [], "outputs": []}
        (folder / "long.json").write_text(json.dumps({"info": {}, "renderpass": [tab]}))
        command = ["shaderbook", "import", "long.json", "-o", "long.ipynb", "--force"]
        return lambda: timed(lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True))

    def checking(lines: int) -> Callable[[], float]:
        return lambda: timed(lambda: kernel.ask_by_comm({"check": f"%%shader\n{long_shader(lines)}"}))

    row("an edit, by lines", 50, lambda lines: lambda: kernel.run(f"%%shader 64x64\n{long_shader(lines)}").seconds)
    row("`%trace`, by lines", 50, after(lambda lines: [f"%%shader 64x64\n{long_shader(lines)}"], "%trace 9 9"))
    row("`%trace`, by turns", 300, after(lambda turns: [f"%%shader 64x64\n{long_shader(5, turns)}"], "%trace 9 9"))
    row("`%passes`, by passes", 4, after(chain, "%passes"))
    row("`import`, by lines", 500, importing)
    row("checking as one types, by lines", 500, checking)


def live_views(folder: Path, count: int) -> Path:
    cells = [nbformat.v4.new_code_cell(f"%%shader 640x360\n{long_shader(5)}") for _ in range(count)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / f"{count}.ipynb")
    options = ["--to=html", "--execute", "--ExecutePreprocessor.kernel_name=shaderbook"]
    subprocess.run(["jupyter", "nbconvert", *options, folder / f"{count}.ipynb"], check=True, capture_output=True)
    return folder / f"{count}.html"


def pages(folder: Path) -> None:
    frames = """async () => {
        const started = performance.now();
        for (let frame = 0; frame < 30; frame++) await new Promise(requestAnimationFrame);
        return (performance.now() - started) / 30e3;
    }"""

    def load(path: Path) -> None:
        page.goto(path.as_uri())
        page.locator("canvas").first.wait_for()

    def opening(count: int) -> Callable[[], float]:
        return partial(timed, partial(load, live_views(folder, count)))

    def playing(count: int) -> Callable[[], float]:
        load(folder / f"{count}.html")
        return lambda: float(page.evaluate(frames))

    with sync_playwright() as playwright:
        page = launch_on_mesa(playwright).new_page(viewport={"width": 1200, "height": 900})
        page.route("http*://**", lambda route: route.abort())
        row("opening an exported page, by live views", 4, opening)
        row("a frame of that page", 4, playing)


def large_inputs() -> None:
    print("\n| Work | Size | ms | ×10 | Growth |\n" + "|---" * 5 + "|")
    with tempfile.TemporaryDirectory() as name:
        with Kernel(cwd=name) as kernel:
            kernel.run("canvas(1, 1)")
            meshes(kernel, Path(name))
            shaders(kernel, Path(name))
        pages(Path(name))
