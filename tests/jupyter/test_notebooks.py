import os
import re
import subprocess
import sys

import nbformat
import pytest
from PIL import ImageSequence

from tests.browser.pictures import agreement
from tests.kernels import LIBRARY, ROOT, Kernel, decode, pixel
from tests.scenes import near

FOLDER = ROOT / "notebooks"
NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))
# GLSL cells are our kernel's own.
PORTABLE = [path for path in NOTEBOOKS if path.name < "05"]

WITH_EXERCISES = PORTABLE + [path for path in NOTEBOOKS if path.name > "07"]

# For each exercise, a right answer and a wrong one.
ANSWERS = {
    "other-half": ("gl.draw_arrays(TRIANGLES, 1, 3);", "gl.draw_arrays(TRIANGLES, 0, 3);"),
    "whole-fan": ("gl.draw_elements(TRIANGLE_FAN, [0, 1, 3, 2]);", "gl.draw_arrays(TRIANGLE_FAN, 0, 4);"),
    "turned-colors": tuple(
        f'gl.attribute("position", 2, {corners}); gl.draw_arrays(TRIANGLES, 0, 3);'
        for corners in ([-0.5, -0.5, 0.5, -0.5, 0.0, 0.5], [0.5, -0.5, -0.5, -0.5, 0.0, 0.5])
    ),
    "fifth-in-the-middle": ("let gl = stripes(4.0);", "let gl = stripes(5.0);"),
    "farther-wins": tuple(
        f"gl.depth_func({func}); red(&gl, -0.5, 1.0); blue(&gl, 0.5, 1.0);" for func in ("ALWAYS", "LESS")
    ),
    "four-times": ("red(&gl, 0.0, 0.25);", "red(&gl, -0.5, 0.25);"),
    "ring": tuple(
        f'use_quad(&gl, Mat4::IDENTITY, "void main() {{ float d = length(uv - 0.5); if (d < {inner} || d > 0.5) discard; color = vec4(1); }}"); draw_quad(&gl);'
        for inner in (0.3, 0.25)
    ),
    "both-backs": (
        "let gl = facing(TRIANGLE_STRIP, &[&[LEFT[0]][..], &LEFT, &[LEFT[3], RIGHT[0]], &RIGHT].concat());",
        "let gl = joined(2);",
    ),
    "half-and-left": tuple(
        f"put(&gl, &house(), {' * '.join(['translation([-3, 0, 0])', 'scaling([0.5; 3])'][::order])});"
        for order in (1, -1)
    ),
    "turn-the-house": tuple(
        f'gl.uniform("model", rotation(Y, {degrees}_f32.to_radians())); gl.draw_mesh(&house());'
        for degrees in (270, 90)
    ),
    "from-above": tuple(f'gl.uniform("to_light", [0, {y}, 0]); gl.draw_mesh(&sphere(64));' for y in (1, -1)),
    "a-quarter": tuple(f"let gl = encoded(texture(1, 1, [{byte}; 3]).srgb());" for byte in (137, 64)),
    "no-shadows": ("let gl = shadowed(256, 1.0);", "let gl = shadowed(256, 0.004);"),
    "mirrored-paints": tuple(
        f"gl.blit_framebuffer(seen.texture_at(1), [0, 0, 360, 240], {to}, COLOR, NEAREST);"
        for to in ([360, 0, 0, 240], [0, 0, 360, 240])
    ),
}
# What is left of a line of progress.
NO_PROGRESS = {"text/plain": ""}
FIXES = {
    "broken-count": ("0, 2)", "0, 3)"),
    "broken-place": ("[120.0, 180.0, 60.0, 60.0, 180.0, 60.0]", "[0.0, 0.5, -0.5, -0.5, 0.5, -0.5]"),
    "broken-winding": ("0.5, -0.5, -0.5, -0.5]", "-0.5, -0.5, 0.5, -0.5]"),
    "broken-depth": ("backdrop_z = -0.5", "backdrop_z = 0.5"),
    "broken-light": ("1 / 2", "1.0 / 2.0"),
}


def code_cells(path):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]


def nbconvert(path, kernel, output, **environment):
    command = [
        sys.executable,
        "-m",
        "nbconvert",
        "--to=notebook",
        "--execute",
        f"--ExecutePreprocessor.kernel_name={kernel}",
    ]
    command += ["--ExecutePreprocessor.startup_timeout=300", f"--output={output}", path]
    return subprocess.run(command, capture_output=True, text=True, env={**os.environ, **environment})


def notebook_of(tmp_path, *cells):
    nbformat.write(
        nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells]), tmp_path / "test.ipynb"
    )
    return tmp_path / "test.ipynb"


def forms(cell):
    """The MIME types of each output. Printed text counts as one, however many messages brought it."""
    shown = [output for output in cell.outputs if output.get("name") != "stderr"]
    printed = [["stream"]] if any("data" not in output for output in shown) else []
    return printed + [sorted(output.data) for output in shown if output.get("data", NO_PROGRESS) != NO_PROGRESS]


def text_of(cell):
    """All that a cell printed or gave as plain text, but for times and the build of llvmpipe."""
    shown = [output for output in cell.outputs if output.get("name") != "stderr"]
    text = "".join(output.data.get("text/plain", "") if "data" in output else output.text for output in shown)
    return re.sub(r"\d+\.\d[µm]?s\b|\(LLVM [^)]*\)", "", text).strip()


def frames_of(cell):
    pictures = [decode(output.data["image/png"]) for output in cell.outputs if "image/png" in output.get("data", {})]
    return [frame.convert("RGBA") for picture in pictures for frame in ImageSequence.Iterator(picture)]


def assert_same_outputs(saved, fresh):
    assert saved.execution_count and forms(fresh) == forms(saved) and len(forms(saved)) <= 1, saved.source
    assert text_of(fresh) == text_of(saved), saved.source
    for old, new in zip(frames_of(saved), frames_of(fresh), strict=True):
        # Another processor or version of Mesa rounds a few pixels otherwise.
        assert old.size == new.size and agreement(old, new, levels=2) > 0.999, saved.source


@pytest.fixture(scope="module")
def quick_stock_kernel(tmp_path_factory):
    """The environment in which it builds the library once, unoptimised. A test of live views keeps its defaults."""
    settings, builds = map(tmp_path_factory.mktemp, ("settings", "builds"))
    (settings / "init.evcxr").write_text(":opt 0\n")
    return {"EVCXR_CONFIG_DIR": str(settings), "EVCXR_TMPDIR": str(builds)}


@pytest.mark.parametrize(
    ("kernel", "path"),
    [("shaderbook", path) for path in NOTEBOOKS] + [("stock", path) for path in PORTABLE],
    ids=lambda value: getattr(value, "stem", value),
)
def test_a_notebook_runs_and_gives_the_outputs_that_are_saved(kernel, path, tmp_path, quick_stock_kernel):
    done = nbconvert(path, kernel, tmp_path / "out.ipynb", LIBGL_ALWAYS_SOFTWARE="1", **quick_stock_kernel)
    assert done.returncode == 0, done.stderr
    log = done.stderr
    for saved, fresh in zip(code_cells(path), code_cells(tmp_path / "out.ipynb"), strict=True):
        # The stock kernel replies `ok` after a panic or a failed `?`, and only prints it.
        complaints = "".join(output.text for output in fresh.outputs if output.get("name") == "stderr")
        log += complaints
        assert not re.sub(r"(?m)^\s*(Compiling .*|frame \d+ of \d+)$", "", complaints).strip(), saved.source
        assert_same_outputs(saved, fresh)
    assert "Compiling mozangle" not in log and "Compiling glow" not in log


def test_the_saved_notebooks_are_small_and_every_script_has_its_still():
    assert len(NOTEBOOKS) == 10 and sum(path.stat().st_size for path in NOTEBOOKS) < 10e6
    outputs = [output.get("data", {}) for path in NOTEBOOKS for cell in code_cells(path) for output in cell.outputs]
    assert all(
        "image/png" in data for data in outputs if data.get("text/plain", "").startswith(("canvas", "Grid", "live"))
    )
    live = [data for data in outputs if "<shaderbook-live" in data.get("text/html", "")]
    assert live and all("image/png" in data and '<img src="data:image/png' in data["text/html"] for data in live)


@pytest.mark.parametrize("path", WITH_EXERCISES[len(PORTABLE) :], ids=lambda path: path.stem)
def test_the_later_lessons_are_read_without_scrolling(path):
    lines = [line for cell in code_cells(path) for line in cell.source.splitlines()]
    assert [line for line in lines if len(line) > 90 or ("#version" in line and '"' in line)] == []


@pytest.mark.parametrize("path", WITH_EXERCISES, ids=lambda path: path.stem)
def test_exercises_are_marked_and_tweaks_trip_nothing(path):
    def nudged(number):
        return str(float(number[0]) * 0.75) if "." in number[0] else str(int(number[0]) + 1)

    with Kernel(cwd=FOLDER) as kernel:
        cells = code_cells(path)
        for at, cell in enumerate(cells):
            if cell.id in FIXES:
                # The exercise before was left right, and its picture is not this one's answer.
                kernel.fail(cell.source + "\nnot Rust")
                kernel.fail(cells[at + 1].source, "cannot find value")
            first, _, rest = cell.source.partition("\n\n")
            if rest and re.fullmatch(r"let [\w(), ]+ = [-\d.(), ]+;", first):
                kernel.run(re.sub(r"(?<![\w.])\d+(\.\d+)?", nudged, first) + "\n" + rest)
            if cell.id in FIXES:
                for code, verdict in [(cell.source, "Wrong"), (cell.source.replace(*FIXES[cell.id]), "Right")]:
                    kernel.run(code)
                    assert kernel.run(cells[at + 1].source).text.startswith(verdict), cell.id
            result = kernel.run(cell.source)
            if "exercise" in cell.metadata.get("tags", []):
                assert result.text.startswith("Not attempted")
                for answer, verdict in zip(ANSWERS[cell.id], ("Right", "Wrong"), strict=True):
                    assert kernel.run(re.sub(r"// Your .*", answer, cell.source)).text.startswith(verdict), answer


@pytest.mark.parametrize(
    ("code", "reason"),
    [("canvas(1, 1).assert_pixel(0, 0, [9, 9, 9, 9]);", "not (9, 9, 9, 9)"), ('"x".parse::<i32>()?;', "invalid digit")],
)
def test_a_failure_fails_nbconvert_with_its_reason(code, reason, tmp_path):
    done = nbconvert(notebook_of(tmp_path, LIBRARY, code), "shaderbook", tmp_path / "out.ipynb")
    assert done.returncode != 0 and reason in done.stderr


def test_strict_mode_fails_an_unsolved_exercise(tmp_path):
    done = nbconvert(PORTABLE[1], "shaderbook", tmp_path / "out.ipynb", SHADERBOOK_STRICT="1")
    assert done.returncode != 0 and "the exercise is not solved" in done.stderr


def test_a_missing_reference_fails_until_it_is_asked_for(tmp_path):
    path = notebook_of(tmp_path, 'canvas(2, 2).assert_matches("references/blank.png");')
    runs = [nbconvert(path, "shaderbook", tmp_path / "out.ipynb", SHADERBOOK_UPDATE=update) for update in ("", "1", "")]
    assert [run.returncode == 0 for run in runs] == [False, True, True]


def test_papermill_sets_a_lessons_parameter(tmp_path):
    output = tmp_path / "out.ipynb"
    subprocess.run(
        [sys.executable, "-m", "papermill", PORTABLE[3], output, "--cwd", FOLDER, "-p", "start_w", "0.4"], check=True
    )
    slider = next(cell for cell in code_cells(output) if cell.id == "w-slider")
    assert "past the near plane (vertex 0 has z = -0.5, below −w = -0.4)" in slider.outputs[0].data["text/plain"]


@pytest.mark.parametrize(
    ("name", "wrong", "right", "place", "expected"),
    [
        ("STEPS", "float(band / 7)", "float(band) / 7.0", (180, 40), (157, 98, 40, 255)),
        ("BALL", "sqrt(p.y + 0.8)", "sqrt(max(p.y + 0.8, 0.0))", (240, 60), (51, 77, 128, 255)),
        ("HORIZON", "i < 32", "i < 200", (212, 72), (179, 179, 179, 255)),
    ],
)
def test_the_fixes_that_the_debugging_lesson_gives_work(kernel, name, wrong, right, place, expected):
    cell = next(cell.source for cell in code_cells(FOLDER / "06-debugging.ipynb") if f"%%shader {name}" in cell.source)
    assert [near(pixel(kernel.run(code).picture, *place), expected) for code in (cell, cell.replace(wrong, right))] == [
        False,
        True,
    ]
