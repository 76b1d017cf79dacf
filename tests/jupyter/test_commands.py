"""`shaderbook render` and `shaderbook import`."""

import json
import os
import subprocess

import nbconvert
import nbformat
import numpy
import pytest
from PIL import Image

from tests.kernels import TARGET, pixel
from tests.scenes import BLUE, GREEN, near
from tests.shadertoy_files import buffer, channel, image, reads, shader, tab

CLOCK = "uniform vec2 tint;\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(iTime / 5.0, tint, 1); }"
PLAIN = shader(image("c = vec4(0, 1, 0, 1);"))


@pytest.fixture
def run(tmp_path):
    """Gives what the command printed. It has no Rust or Jupyter on its PATH."""
    (tmp_path / "clock.glsl").write_text(CLOCK)

    def run(line, *words, status=0, **environment):
        environment = {**os.environ, "PATH": "/nowhere", **environment}
        command = [TARGET / "release/shaderbook", *line.split()]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == status and all(word in done.stderr for word in words), done.stderr
        return done.stdout + done.stderr

    return run


def test_a_still_takes_a_size_a_time_uniforms_and_channels(run, tmp_path):
    run("render clock.glsl -o a.png --size 3x2 --time 1 --uniform tint=0.4,1")
    assert Image.open(tmp_path / "a.png").convert("RGBA").getcolors() == [(6, (51, 102, 255, 255))]
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/swap.glsl").write_text("#define SWAP(c) c.bgra")
    (tmp_path / "lib/copy.frag").write_text(
        '#include "swap.glsl"\nuniform sampler2D u_tex0;\nvoid main() { gl_FragColor = SWAP(texture2D(u_tex0, vec2(0))); }'
    )
    run("render lib/copy.frag -o b.png --channel u_tex0=a.png,nearest")
    assert pixel(Image.open(tmp_path / "b.png"), 399, 399) == (255, 102, 51, 255)


@pytest.mark.parametrize("name", ["run.png", "run.apng", "run.gif"])
def test_a_run_of_frames_has_its_times_and_speed(run, tmp_path, name):
    run(f"render clock.glsl -o {name} --size 4x4 --time 1 --seconds 1.5 --fps 2")
    with Image.open(tmp_path / name) as animation:
        frames = [(animation.seek(at), pixel(animation, 0, 0)[0], animation.info["duration"])[1:] for at in range(3)]
        assert animation.n_frames == 3
    assert all(near(frame, (red, 500)) for frame, red in zip(frames, [51, 76.5, 102], strict=True))


@pytest.mark.parametrize("outside", ["discard", "gl_FragColor = vec4(0)"])
def test_no_frame_shows_through_a_later_one(run, tmp_path, outside):
    body = f"gl_FragColor = vec4(0, 1, 0, 1); if (floor(gl_FragCoord.x) != u_time) {outside};"
    (tmp_path / "dot.frag").write_text(f"precision highp float; uniform float u_time; void main() {{ {body} }}")
    run("render dot.frag -o dot.png --size 12x1 --frames 12 --fps 1")
    with Image.open(tmp_path / "dot.png") as animation:
        for frame in range(12):
            animation.seek(frame)
            assert [pixel(animation, x, 0) for x in range(12)] == [GREEN if x == frame else (0,) * 4 for x in range(12)]


@pytest.mark.parametrize("name", ["run.mp4", "run.webm"])
def test_a_video_is_made_by_ffmpeg_even_at_an_odd_size(run, tmp_path, name):
    line = f"render clock.glsl -o {name} --size 33x17 --frames 5 --fps 1 --uniform tint=0.4,0.8"
    run(line, "ffmpeg", status=1)
    assert not (tmp_path / name).exists()
    run(line, PATH=os.environ["PATH"])
    subprocess.run(["ffmpeg", "-v", "error", "-i", name, "%d.png"], cwd=tmp_path, check=True)
    frames = [pixel(Image.open(path), 8, 8) for path in sorted(tmp_path.glob("?.png"))]
    assert len(frames) == 5 and all(near(frames[at], (51 * at, 102, 204, 255), 4) for at in range(5))


def test_a_gif_is_dithered(run, tmp_path):
    (tmp_path / "ramp.glsl").write_text("void mainImage(out vec4 c, vec2 p) { c.rg = p / 256.0; }")
    run("render ramp.glsl -o ramp.gif --size 256x256 --frames 1")
    reds = numpy.asarray(Image.open(tmp_path / "ramp.gif").convert("RGB"), float)[16:-16, 16:-16, 0]
    errors = reds - (numpy.arange(16, 240) + 0.5) * 255 / 256
    # 256 colours are 16 levels apart here, so flat bands would be off by 4 on average, and 2 after this blur.
    assert abs(errors.reshape(56, 4, 56, 4).mean(axis=(1, 3))).mean() < 1.5


def test_a_check_is_a_one_line_test(run, tmp_path):
    line = "render clock.glsl --size 4x4 --check good.png"
    run(line, "is missing", status=1)
    run(line, SHADERBOOK_UPDATE="1")
    assert "matches good.png" in run(line)
    run(f"{line} --time 1", "16 pixels", "good.diff.png", status=1)
    run(f"{line} --time 1 --levels 51")


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("bad.glsl", "\n\nvoid mainImage(out vec4 c, vec2 p) { c = nope; }", ["bad.glsl, line 3", "nope"]),
        ("bad.glsl", "", ["empty"]),
        ("bad.json", '{"Shader":\n{', ["bad.json", "line 2"]),
        ("bad.json", '{"Error": "Shader not found"}', ["Shader not found"]),
        ("bad.json", json.dumps(shader(buffer("A", ""))), ["no Image tab"]),
        (
            "bad.json",
            json.dumps(shader(buffer("B", "c = nope;"), image("c = texture(iChannel0, p);", reads(0, "B")))),
            ["Buffer B, line 3"],
        ),
        ("bad.json", json.dumps(shader(tab("common", "\nnope;"), image(""))), ["Common, line 2"]),
        ("bad.json", json.dumps(shader(image('\n#include "clock.glsl"\n'))), ["Shadertoy has no include"]),
        ("bad.json", json.dumps([PLAIN, shader(image(""), id="Other1")]), ["--id", "Test01", "Other1"]),
    ],
)
def test_a_bad_file_gives_its_place_and_leaves_the_old_output(run, tmp_path, name, content, words):
    (tmp_path / name).write_text(content)
    (tmp_path / "out.png").write_text("old")
    run(f"render {name} -o out.png", *words, status=1)
    assert (tmp_path / "out.png").read_text() == "old" and len(list(tmp_path.iterdir())) == 3


def test_an_export_with_its_own_names_plays_like_the_apis_file(run, tmp_path):
    exported = shader(
        buffer("A", "c = vec4(0, 0, 1, 1);") | {"outputs": [{"id": "4dXGR8", "channel": 0}]},
        image(
            "c = texture(iChannel1, uv);",
            {"id": "4dXGR8", "filepath": "/media/previz/buffer00.png", "type": "buffer", "channel": 1},
        ),
        id="Other1",
    )
    (tmp_path / "all.json").write_text("\ufeff" + json.dumps({"userName": "tester", "shaders": [PLAIN, exported]}))
    for identity, expected in [("Test01", GREEN), ("Other1", BLUE)]:
        run(f"render all.json --id {identity} -o out.png")
        assert pixel(Image.open(tmp_path / "out.png"), 639, 359) == expected


def test_a_notebook_has_its_credit_a_cell_for_each_tab_and_its_notes(run, tmp_path):
    inputs = [channel(0, "texture", "../../1f7dca9c22.jpg"), channel(1, "music", "tune.mp3"), reads(2, "A")]
    tabs = [image("", *inputs), tab("sound", "vec2 mainSound"), buffer("A", ""), tab("common", "// Shared.")]
    (tmp_path / "toy.json").write_text(json.dumps({"Shader": shader(*tabs)}))
    run("import toy.json -o toy.ipynb --size 32x16 --frame 7", "`wood` is a stand-in", "silence", "Sound tab")
    notebook = nbformat.read(tmp_path / "toy.ipynb", 4)
    nbformat.validate(notebook)
    about = ["# A test", "By tester", "https://www.shadertoy.com/view/Test01", "CC BY-NC-SA 3.0", "stand-in"]
    assert all(words in notebook.cells[0].source for words in about)
    assert [cell.source.splitlines()[0] for cell in notebook.cells[1:]] == [
        "%%glsl COMMON",
        "%%glsl SOUND",
        "%%shader BUFFER_A 32x16",
        "%%shader IMAGE 32x16 frame=7 iChannel0=stand-in:wood,linear,clamp iChannel1=sound iChannel2=BUFFER_A",
    ]


def test_a_title_and_a_description_stay_text(run, tmp_path):
    text = "<script>alert(1)</script> *a* [b](javascript:c) ![d](e.png) $x$ `f`\n\n# g"
    (tmp_path / "toy.json").write_text(json.dumps(shader(image(""), name=text, username=text, description=text)))
    run("import toy.json -o toy.ipynb")
    html = nbconvert.HTMLExporter(template_name="basic").from_filename(tmp_path / "toy.ipynb")[0]
    assert not any(tag in html for tag in ["<script", "<em>", "<img", "<code>", 'href="javascript'])
    assert html.count("<h1") == 1 and html.count("&lt;script&gt;alert(1)") >= 3


def test_a_notebook_is_never_overwritten_unasked(run, tmp_path):
    (tmp_path / "toy.json").write_text(json.dumps(PLAIN))
    (tmp_path / "mine.ipynb").write_text("my work")
    run("import toy.json -o mine.ipynb", "--force", status=1)
    assert (tmp_path / "mine.ipynb").read_text() == "my work"
    run("import toy.json -o mine.ipynb --force")
    assert len(nbformat.read(tmp_path / "mine.ipynb", 4).cells) == 2
