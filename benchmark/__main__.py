"""Runs the parts that are named, or all of them."""

import argparse
import os
import tempfile
from pathlib import Path

from benchmark import endurance, features, floors, overheads, peers
from tests.kernels import register_stock_kernel

PARTS = [peers.glsl, peers.rust, peers.first_shader, peers.heavy, peers.lessons]
PARTS += [floors.floors, features.features, overheads.overheads, endurance.memory, endurance.endurance]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", choices=[[], *(part.__name__ for part in PARTS)])
chosen = parser.parse_args().parts
with tempfile.TemporaryDirectory() as folder:
    register_stock_kernel(Path(folder))
    # Both sides start from an empty cache of compiled shaders, and leave the user's own alone.
    os.environ["MESA_SHADER_CACHE_DIR"] = folder
    print("| Work | shaderbook | Peer | Ratio | Target |\n|---|---|---|---|---|")
    for part in PARTS:
        if not chosen or part.__name__ in chosen:
            part()
