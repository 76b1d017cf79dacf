"""Shaders as people write them, beside moderngl: a folder of .glsl files or of Shadertoy's .json."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from queue import Empty
from statistics import geometric_mean
from typing import Any

import nbformat
from PIL import Image

from benchmark.bare_driver import bare_driver
from benchmark.cells import fresh
from benchmark.shaders import shuffled
from tests.kernels import ROOT, Kernel

OWN_SHADERS = ROOT / "benchmark/samples"
SIZE = "640x360"
# A shader with buffers is left out if the peer needs more seconds than this. On a few it takes many minutes.
PATIENCE = 30
Tab = dict[str, Any]
# Ours, the peer's, and the floor: the bare driver's for an edit, and else that of the peer's draws alone.
Times = list[tuple[float, float, float]]
# Heat that spreads and fades, from a source that moves.
HEAT = """void mainImage(out vec4 c, vec2 p) {
    vec2 d = 1.0 / iResolution.xy, u = p * d;
    c = (texture(iChannel0, u + vec2(d.x, 0)) + texture(iChannel0, u - vec2(d.x, 0))
        + texture(iChannel0, u + vec2(0, d.y)) + texture(iChannel0, u - vec2(0, d.y))) / 4.0 / %s;
    c += step(distance(u, 0.5 + 0.3 * vec2(cos(iTime), sin(2.0 * iTime))), 0.02);
}"""


def report(work: str, target: float, times: Times) -> None:
    if times:
        ours, theirs, floor = (geometric_mean(side) * 1000 for side in zip(*times, strict=True))
        worst = max(one / other for one, other, _ in times)
        ratio = f"{ours / theirs:.2f}×, at worst {worst:.2f}× of {len(times)}; floor {floor / theirs:.2f}×"
        print(f"| {work} | {ours:.0f} ms | moderngl, {theirs:.0f} ms | {ratio} | {target}× |", flush=True)


def shader_of(path: Path) -> dict[str, Any]:
    if path.suffix == ".json":
        return dict(json.loads(path.read_text()).get("Shader", {"renderpass": []}))
    return {"info": {"likes": 0}, "renderpass": [{"type": "image", "code": path.read_text(), "inputs": []}]}


def playable(files: list[Path], has_buffers: bool) -> Iterator[tuple[Path, list[Tab]]]:
    """Those that need no media, which the peer would have to be given too."""
    for path in files:
        tabs = shader_of(path)["renderpass"]
        kinds, sources = {tab["type"] for tab in tabs}, {each["ctype"] for tab in tabs for each in tab["inputs"]}
        if has_buffers:
            if kinds - {"common"} == {"image", "buffer"} and sources == {"buffer"}:
                yield path, tabs
        elif len(tabs) == 1 and kinds == {"image"} and not sources:
            yield path, tabs


@contextmanager
def both_kernels() -> Iterator[tuple[Kernel, Kernel]]:
    """Neither finds what the other has compiled."""
    with tempfile.TemporaryDirectory() as cache:
        environment = {**os.environ, "MESA_SHADER_CACHE_DIR": cache, "PYTHONPATH": str(ROOT)}
        with Kernel() as ours, Kernel("python3", env=environment) as theirs:
            theirs.run("from benchmark.player import *\nfrom IPython.display import Image as Shown")
            ours.run("canvas(1, 1)")
            ours.settle()
            in_turn((ours, theirs), *still("void mainImage(out vec4 c, vec2 p) { c = p.xyxy / 640.0; }"))
            yield ours, theirs


def is_one_color(picture: Image.Image) -> bool:
    return picture.getcolors(1) is not None


def in_turn(kernels: tuple[Kernel, Kernel], ours: list[str], theirs: str, frame: int, patience: float = 300) -> Times:
    """`theirs` defines the peer's passes. Nothing unless both sides draw the shader."""
    results = [kernels[0].attempt(cell, stop_on_error=False) for cell in ours]
    if any(result.reply["status"] != "ok" for result in results):
        return []
    peer = kernels[1].attempt(f"{theirs}\nShown(png({frame}))", patience, stop_on_error=False)
    if peer.reply["status"] != "ok":
        return []
    # A browser zeroes a variable that is read before it is set. Given one, Mesa may drop all of the peer's shader.
    if is_one_color(peer.picture) and not is_one_color(results[-1].picture):
        return []
    draws = float(kernels[1].run(f"drawing_time([{frame}])").text)
    return [(sum(result.seconds for result in results), peer.seconds, draws)]


def still(code: str) -> tuple[list[str], str, int]:
    return [f"%%shader {SIZE} frame=90\n{code}"], f"passes.clear(); define('image', {code!r}, {{}})", 90


def edits(work: str, files: list[Path], count: int) -> None:
    with both_kernels() as kernels, bare_driver() as driver_time:
        times = (
            (ours, theirs, driver_time(f"COVER, HEAD + {tab['code']!r} + MAIN % 1, SIZE"))
            for _, [tab] in playable(files, False)
            for ours, theirs, _ in in_turn(kernels, *still(tab["code"]))
        )
        report(work, 0.5, list(islice(times, count)))


def edited(code: str) -> str:
    """Changes what the shader computes, so that no cache has it."""
    wrapper = f"void mainImage(out vec4 c, vec2 p) {{ c = vec4(0, 0, 0, 1); before(c, p); c.r += {fresh()}e-9; }}"
    return f"{code.replace('mainImage', 'before')}\n{wrapper}"


def peer_pass(tab: Tab, common: str) -> str:
    name = "image" if tab["type"] == "image" else str(tab["outputs"][0]["id"])
    channels = {
        each["channel"]: (str(each["id"]), each["sampler"]["filter"], each["sampler"]["wrap"]) for each in tab["inputs"]
    }
    return f"define({name!r}, {common + tab['code']!r}, {channels})\n"


def run_and_edit(path: Path, tabs: list[Tab], folder: Path) -> tuple[Times, Times]:
    notebook = folder / f"{path.stem}.ipynb"
    command = ["shaderbook", "import", str(path), "-o", str(notebook), "--size", SIZE, "--frame", "60"]
    if subprocess.run(command, capture_output=True).returncode:
        return [], []
    cells = [cell.source for cell in nbformat.read(notebook, 4).cells if cell.source.startswith("%%")]
    common = "".join(tab["code"] + "\n" for tab in tabs if tab["type"] == "common")
    drawn = sorted((tab for tab in tabs if tab["type"] != "common"), key=lambda tab: (tab["type"], tab["name"]))
    with suppress(Empty), both_kernels() as kernels:
        first = in_turn(kernels, cells, "".join(peer_pass(tab, common) for tab in drawn), 60, PATIENCE)
        at = random.Random(path.stem).randrange(-len(drawn), 0)
        ours = [edited(cells[at]), *cells[-1:] * (at != -1)]
        theirs = peer_pass(drawn[at] | {"code": edited(drawn[at]["code"])}, common)
        return first, in_turn(kernels, ours, theirs, 60, PATIENCE) if first else []
    return [], []


def with_buffers(files: list[Path], count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        timed = (run_and_edit(path, tabs, Path(folder)) for path, tabs in playable(files, True))
        both = list(islice((pair for pair in timed if all(pair)), count))
    report("Run All of a shader with buffers, to frame 60", 0.5, [first for [first], _ in both])
    report("edit one tab of it", 0.5, [edit for _, [edit] in both])


def simulation() -> None:
    with both_kernels() as kernels:
        times, show = [], "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p / iResolution.xy); }"
        channels = {0: ("heat", "linear", "clamp")}
        kernels[1].run(f"passes.clear(); define('image', {show!r}, {channels})")
        for code in (HEAT % fresh() for _ in range(3)):
            ours = [f"%%shader {SIZE} frame=1000 iChannel0=self\n{code}"]
            times += in_turn(kernels, ours, f"define('heat', {code!r}, {channels})", 1000)
    report("a `%%shader` simulation of 1,000 frames", 0.8, times)


def animations(files: list[Path], count: int) -> None:
    def seconds(*command: str) -> float | None:
        started = time.perf_counter()
        failed = subprocess.run(command, capture_output=True, cwd=ROOT).returncode
        return None if failed else time.perf_counter() - started

    times: Times = []
    with tempfile.TemporaryDirectory() as folder:
        shader, output = f"{folder}/shader.glsl", f"{folder}/shader.png"
        for _, [tab] in islice((each for each in playable(files, False) if "iTime" in each[1][0]["code"]), count):
            Path(shader).write_text(tab["code"])
            ours = seconds("shaderbook", "render", shader, "-o", output, "--size", SIZE, "--frames", "120")
            theirs = seconds(sys.executable, "-m", "benchmark.player", shader, output)
            if ours and theirs:
                draws = subprocess.check_output([sys.executable, "-m", "benchmark.player", shader], cwd=ROOT)
                times.append((ours, theirs, float(draws)))
    report("`render` of 120 frames to an APNG", 0.4, times)


def run(folder: Path, skip: int, count: int, parts: list[str]) -> None:
    """`count` is for the edits. The slower rows take a fifth or a tenth of it."""
    files = shuffled(folder, skip)
    if "edits" in parts:
        edits("edit a shader of one pass; 640×360", files, count)
    if "liked" in parts and any(path.suffix == ".json" for path in files):
        by_likes = sorted(files, key=lambda path: -shader_of(path).get("info", {}).get("likes", 0))
        edits("the same, of the most liked", by_likes, count // 2)
    if "buffers" in parts:
        with_buffers(files, count // 5)
    if "simulation" in parts:
        simulation()
    if "animations" in parts:
        animations(files, count // 10)


PARTS = ["edits", "liked", "buffers", "simulation", "animations"]
