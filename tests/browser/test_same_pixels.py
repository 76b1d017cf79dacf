"""Seeded random scenes, here and in Chromium's WebGL2."""

import base64
import os
from pathlib import Path

import numpy
import pytest

from tests.browser.pictures import agreement, shown_by
from tests.browser.random_scenes import SIZE, Scene
from tests.browser.target_scenes import INTEGERS, KINDS, TargetScene
from tests.kernels import Kernel

WEBGL = (Path(__file__).parent / "webgl.js").read_text().rstrip().removesuffix(";")
SCENES = int(os.environ.get("SHADERBOOK_SCENES", 120))
BATCH = 20


@pytest.fixture(scope="module")
def draw_here(folder):
    def draw(scene, then=""):
        kernel.run("{" + "\n".join(scene.rust) + 'std::fs::write("pixels", gl.pixels()).unwrap();' + then + "};")
        return numpy.fromfile(folder / "pixels", numpy.uint8)

    with Kernel(cwd=folder, env={**os.environ, "LIBGL_ALWAYS_SOFTWARE": "1"}) as kernel:
        yield draw


def draw_in(page, scene):
    pixels = page.evaluate(WEBGL, {"code": "\n".join(scene.js), "size": SIZE, "antialias": scene.antialias})
    return numpy.frombuffer(base64.b64decode(pixels), numpy.uint8)


def differing(scenes, draw_here, page, agrees):
    """The seeds of those that do not agree, each with its share of pixels within one level."""
    found, varied = {}, 0
    for seed, scene in scenes.items():
        ours, theirs = draw_here(scene), draw_in(page, scene)
        varied += len(numpy.unique(theirs.view(numpy.uint32))) > 3
        if not agrees(scene, ours, theirs):
            found[seed] = round(float(agreement(ours, theirs, levels=1)), 4)
    assert varied > len(scenes) / 2
    return found


def is_same(scene, ours, theirs):
    differs = (ours != theirs).reshape(SIZE, SIZE, 4).any(axis=2)
    # llvmpipe lets an antialiased draw leak left of and below its scissor box. We undo that, and Chromium does not.
    for x, y in scene.scissor_corners * scene.antialias:
        differs[:, max(x - 1, 0) : max(x, 0)] = differs[max(y - 1, 0) : max(y, 0)] = False
    return not differs.any()


@pytest.mark.parametrize("first", range(0, SCENES, BATCH))
def test_random_scenes_are_the_same_in_chromium_on_our_mesa(draw_here, mesa_page, first):
    scenes = {seed: Scene(seed, portable=False) for seed in range(first, first + BATCH)}
    assert not differing(scenes, draw_here, mesa_page, is_same)


def test_thin_antialiased_triangles_are_the_same_too(draw_here, mesa_page):
    assert not differing({415: Scene(415, portable=True)}, draw_here, mesa_page, is_same)


@pytest.mark.parametrize("first", range(0, SCENES, BATCH))
def test_random_scenes_agree_with_swiftshader(draw_here, page, first):
    def agrees(scene, ours, theirs):
        # With four samples a pixel, more of them lie exactly on an edge, where the two break ties differently.
        return agreement(ours, theirs) > (0.98 if scene.antialias else 0.99)

    scenes = {seed: Scene(seed, portable=True) for seed in range(first, first + BATCH)}
    assert not differing(scenes, draw_here, page, agrees)


def target_scenes(kind, portable):
    turns = range(len(INTEGERS) if kind is TargetScene.integer_formats else SCENES // 12)
    return {seed: TargetScene(seed, portable) for seed in (turn * len(KINDS) + KINDS.index(kind) for turn in turns)}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_target_is_the_same_in_chromium_and_in_a_live_view(draw_here, mesa_page, folder, kind):
    def draw_and_play(scene):
        pixels = draw_here(scene, 'gl.live().save("view.html");')
        mesa_page.goto((folder / "view.html").as_uri())
        mesa_page.wait_for_selector("canvas, [title]")
        assert mesa_page.get_by_text("This is a still, because").count() == 0
        assert agreement(shown_by(mesa_page.locator("canvas")), shown_by(mesa_page.locator("img")), levels=2) == 1
        return pixels

    assert not differing(target_scenes(kind, portable=False), draw_and_play, mesa_page, is_same)


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_target_agrees_with_swiftshader(draw_here, page, kind):
    def agrees(scene, ours, theirs):
        return agreement(ours, theirs) > (0.98 if kind is TargetScene.multisampling else 0.99)

    assert not differing(target_scenes(kind, portable=True), draw_here, page, agrees)
