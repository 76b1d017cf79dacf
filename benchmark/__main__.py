"""Runs the parts that are named, or all of them."""

import argparse
import os
import tempfile
from pathlib import Path

from benchmark import endurance, features, floors, large_inputs, overheads, peers, real_shaders, shaders
from tests.kernels import register_stock_kernel

PARTS = [peers.glsl, peers.rust, peers.first_shader, peers.heavy, peers.lessons]
PARTS += [floors.floors, features.features, large_inputs.large_inputs]
PARTS += [overheads.overheads, endurance.memory, endurance.endurance]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", choices=[[], *real_shaders.PARTS, *(part.__name__ for part in PARTS)])
parser.add_argument("--traces", type=Path, metavar="FOLDER", help="time only traces, of .glsl or Shadertoy .json files")
parser.add_argument("--shaders", type=Path, metavar="FOLDER", default=real_shaders.OWN_SHADERS, help="to edit and play")
parser.add_argument("--skip", type=int, default=0, help="where the sample starts in a fixed shuffle of the folder")
parser.add_argument("--count", type=int, default=100)
options = parser.parse_args()
with tempfile.TemporaryDirectory() as folder:
    register_stock_kernel(Path(folder))
    # Both sides start from an empty cache of compiled shaders, and leave the user's own alone.
    os.environ["MESA_SHADER_CACHE_DIR"] = folder
    if options.traces:
        shaders.traces(options.traces, options.skip, options.count)
    else:
        print("| Work | shaderbook | Peer | Ratio | Target |\n|---|---|---|---|---|")
        real_shaders.run(options.shaders, options.skip, options.count, options.parts or real_shaders.PARTS)
        for part in PARTS:
            if not options.parts or part.__name__ in options.parts:
                part()
