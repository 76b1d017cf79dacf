"""What an edit cannot do without: the driver's quickest compile, one draw, and the reading of its pixels."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tests.kernels import ROOT, Kernel


@contextmanager
def bare_driver() -> Iterator[Callable[[str], float]]:
    """Gives the seconds for the arguments of the player's `driver_time`, as Python code."""
    with tempfile.TemporaryDirectory() as cache:
        settings = {"GALLIVM_PERF": "nopt", "MESA_SHADER_CACHE_DIR": cache, "PYTHONPATH": str(ROOT)}
        with Kernel("python3", env={**os.environ, **settings}) as kernel:
            kernel.run("from benchmark.player import *")
            kernel.run("driver_time(COVER, HEAD + 'void main() { player_color = vec4(1); }', SIZE)")
            yield lambda arguments: float(kernel.run(f"driver_time({arguments})").text)
