"""What the small edits and the heavy draws cannot do without."""

import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmark import cells
from benchmark.bare_driver import bare_driver
from benchmark.cells import quoted
from tests.kernels import Kernel


def empty_build(folder: Path, rustc: Path) -> float:
    started = time.perf_counter()
    subprocess.run([rustc, "--crate-type=cdylib", "-Cprefer-dynamic", "empty.rs"], cwd=folder, check=True)
    return time.perf_counter() - started


def small_edits() -> None:
    with bare_driver() as driver_time:
        edits: dict[str, Callable[[], object]] = {
            "a vertex shader": lambda: (cells.vertex(), cells.RED, (400, 400)),
            "a smooth shader; 1920×1080": lambda: (cells.COVER, cells.smooth(), (1920, 1080)),
        }
        for name, edit in edits.items():
            seconds = median(driver_time(f"*{edit()!r}") for _ in range(40))
            print(f"The bare driver, for an edit of {name}: {seconds * 1000:.1f} ms")


def floors() -> None:
    small_edits()
    sysroot = subprocess.run(["rustc", "--print=sysroot"], check=True, capture_output=True, text=True).stdout
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "empty.rs").touch()
        seconds = median(empty_build(Path(folder), Path(sysroot.strip()) / "bin/rustc") for _ in range(15))
    print(f"\nrustc on an empty crate: {seconds * 1000:.0f} ms")
    scenes = {
        "10,000 small draws": cells.small_draws(quoted(cells.dot()))[0],
        "a million triangles": cells.million_triangles(quoted(cells.placed()))[0],
    }
    with Kernel() as kernel:
        kernel.run(cells.MESH[0])
        for name, scene in scenes.items():
            seconds = float(kernel.run(f"{scene}.time_draws().as_secs_f64()").text)
            print(f"Making the GL calls of {name}, with the shaders compiled: {seconds * 1000:.0f} ms")
