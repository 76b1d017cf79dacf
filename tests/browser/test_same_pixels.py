"""Seeded random scenes, here and in Chromium's WebGL2."""

import base64
import os
from pathlib import Path

import numpy
import pytest

from tests.browser.pictures import agreement
from tests.browser.random_scenes import SIZE, Scene

WEBGL = (Path(__file__).parent / "webgl.js").read_text().rstrip().removesuffix(";")
SCENES = int(os.environ.get("SHADERBOOK_SCENES", 120))
BATCH = 20


@pytest.mark.parametrize("first", range(0, SCENES, BATCH))
def test_random_scenes_agree_with_chromium(kernel, folder, page, first):
    differing, varied = {}, 0
    for seed in range(first, first + BATCH):
        scene = Scene(seed)
        kernel.run("{" + "\n".join(scene.rust) + 'std::fs::write("pixels", gl.pixels()).unwrap(); };')
        ours = numpy.fromfile(folder / "pixels", numpy.uint8)
        theirs = page.evaluate(WEBGL, {"code": "\n".join(scene.js), "size": SIZE, "antialias": scene.antialias})
        theirs = numpy.frombuffer(base64.b64decode(theirs), numpy.uint8)
        varied += len(numpy.unique(theirs.view(numpy.uint32))) > 3
        # With four samples a pixel, more of them lie exactly on an edge, where the two break ties differently.
        if (share := agreement(ours, theirs)) <= (0.98 if scene.antialias else 0.99):
            differing[seed] = round(float(share), 4)
    assert not differing
    assert varied > BATCH / 2
