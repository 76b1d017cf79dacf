"""How much of LLVM's optimiser the kernel's renderer uses, and that the pictures do not show it."""

import itertools
import os

from tests.browser.random_scenes import Scene
from tests.kernels import ROOT, Kernel
from tests.scenes import HELPERS

SAMPLES = ROOT / "benchmark/samples"


def reading_itself(code):
    wrapper = "void mainImage(out vec4 c, vec2 p) { own(c, p); c = mix(c, texelFetch(iChannel0, ivec2(p), 0), 0.25); }"
    return f"frame=2 iChannel0=self\n{code.replace('mainImage', 'own')}\n{wrapper}"


def test_the_optimiser_changes_no_pixel(kernel):
    kernel.run(HELPERS)
    with Kernel(env={**os.environ, "GALLIVM_PERF": "", "MESA_SHADER_CACHE_DISABLE": "true"}) as optimised:
        optimised.run(HELPERS)
        for seed in range(24):
            body = f"vec4 p = gl_FragCoord.xyyx * {seed + 1}.1; color = vec4(fract(sin(p * 0.37 + p.y * p.x) * pow(p, vec4(1.3)) / sqrt(p + 2.0)).rgb, 1);"
            scene = (
                "\n".join(Scene(seed, portable=False).rust)
                if seed % 2
                else f'let gl = shade(&canvas(64, 64), "", "{body}");'
            )
            one, other = (each.run(f"{{ {scene} gl.show(); }};").picture for each in (kernel, optimised))
            assert one.tobytes() == other.tobytes(), seed
        samples = sorted(SAMPLES.glob("*.glsl"))
        assert len(samples) == 12
        # As a buffer, each gets the thorough register allocator.
        for path, form in itertools.product(samples, ["time=1.5\n{}".format, reading_itself]):
            cell = f"%%shader 160x90 {form(path.read_text())}"
            one, other = (each.run(cell) for each in (kernel, optimised))
            assert one.picture.tobytes() == other.picture.tobytes() and "Note" not in one.text, path.name
        [ours], [theirs] = (each.helpers("renderer") for each in (kernel, optimised))
        assert (ours.environ()["GALLIVM_PERF"], theirs.environ().get("GALLIVM_PERF", "")) == ("nopt", "")


def test_a_large_draw_gets_shorter_machine_code_than_a_small_one(tmp_path):
    def code_bytes(size):
        cache = tmp_path / size
        with Kernel(env={**os.environ, "MESA_SHADER_CACHE_DIR": str(cache)}) as kernel:
            kernel.run(f"%%shader {size}\n{(SAMPLES / 'sponge.glsl').read_text()}")
            # Mesa writes its cache in order, in the background.
            kernel.run("%%shader\nvoid mainImage(out vec4 c, vec2 p) { c = p.xyxy; }")
        return max(path.stat().st_size for path in cache.glob("*/*/*"))

    assert code_bytes("640x360") < code_bytes("4x4")
