"""A folder of shaders of one pass: how long a trace takes beside an edit, and whether it gives the pixel."""

import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from tests.kernels import Kernel

WIDTH, HEIGHT = 640, 360


def shuffled(folder: Path, skip: int) -> list[Path]:
    """The .glsl files and Shadertoy .json files, in an order that is always the same."""
    files = sorted(path for path in folder.iterdir() if path.suffix in (".glsl", ".json"))
    random.Random(0).shuffle(files)
    return files[skip:]


def single_passes(folder: Path, skip: int) -> Iterator[tuple[str, str]]:
    """The name and the code of each shader with one tab."""
    for path in shuffled(folder, skip):
        if path.suffix == ".glsl":
            yield path.stem, f"\n{path.read_text()}"
        elif len(tabs := json.loads(path.read_text()).get("Shader", {}).get("renderpass", [])) == 1:
            sources = {"texture": "stand-in:wood", "cubemap": "stand-in:forest", "volume": "stand-in:rgba-noise-3d"}
            inputs = (f"iChannel{each['channel']}={sources.get(each['ctype'], 'video')}" for each in tabs[0]["inputs"])
            yield path.stem, f"{' '.join(inputs)}\n{tabs[0]['code']}"


def traces(folder: Path, skip: int, count: int) -> None:
    times: list[tuple[float, float]] = []
    verdicts: Counter[str] = Counter()
    with Kernel() as kernel:
        for name, code in single_passes(folder, skip):
            edit = kernel.attempt(f"%%shader {WIDTH}x{HEIGHT} time=1.5 {code}", stop_on_error=False)
            if edit.reply["status"] != "ok":
                continue
            place = random.Random(name)
            line = f"%trace {place.randrange(WIDTH)} {place.randrange(HEIGHT)}"
            trace = kernel.attempt(line, stop_on_error=False)
            headline = trace.error or trace.text.splitlines()[0]
            agrees = re.search("which is stored as|discards its fragment", headline) is not None
            verdicts["same" if agrees else "other"] += 1
            if not agrees:
                print(f"{name}: {line}: {headline[:600]}", flush=True)
            times.append((trace.seconds, edit.seconds))
            if len(times) == count:
                break
    trace_time, edit_time = (median(side) * 1000 for side in zip(*times, strict=True))
    ratios = sorted(trace / edit for trace, edit in times)
    print(
        f"{verdicts['same']} of {len(times)} traces give their pixel's colour. "
        f"The median trace takes {trace_time:.0f} ms, and the median edit {edit_time:.0f} ms. "
        f"A trace takes {median(ratios):.2f}× its shader's edit at the median, "
        f"{ratios[len(ratios) * 9 // 10]:.2f}× at the 90th percentile and {ratios[-1]:.2f}× at most."
    )
