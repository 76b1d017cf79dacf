"""The wheel that scripts/test has packed for this system, or the one that SHADERBOOK_WHEEL names."""

import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pip
import pytest
from PIL import Image

from tests.guest import AS_GUEST, OWNER, Guest, assert_works, cut_off, public_folder, run
from tests.kernels import ROOT, pixel
from tests.scenes import RED, toy

WHEEL = Path(os.environ.get("SHADERBOOK_WHEEL") or next((ROOT / ".venv/wheel").glob("*.whl")))


def as_guest(folder, *command, **environment):
    environment = {**cut_off(folder), **environment}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, **AS_GUEST)


def pip_in(folder, prefix, *arguments):
    done = as_guest(folder, folder / prefix / "bin/python", folder / "pip", "--no-cache-dir", *arguments)
    assert done.returncode == 0, done.stderr


def new_environment(folder, prefix):
    assert as_guest(folder, "python3", "-m", "venv", "--without-pip", prefix).returncode == 0
    return files_in(folder / prefix)


def files_in(folder):
    return {path for path in folder.rglob("*") if not path.is_dir()}


@pytest.fixture(scope="module")
def installed():
    with public_folder() as folder:
        os.chown(folder, OWNER, -1)
        shutil.copytree(pip.__path__[0], folder / "pip")
        shutil.copy(WHEEL, folder)
        new_environment(folder, "prefix")
        pip_in(folder, "prefix", "install", "--no-index", WHEEL.name)
        yield folder


def test_glsl_needs_no_rust_and_a_rust_cell_says_how_to_get_it(installed):
    with Guest(installed, "bare") as kernel:
        assert kernel.process.uids().real != 0
        assert pixel(kernel.run(toy("float red = 1.0; c.r = red;")).picture, 0, 0) == RED
        assert "red = 1.0" in kernel.run("%trace 0 0").text
        assert len(kernel.fail("1 + 1", "https://rustup.rs").error.splitlines()) == 1
        assert kernel.client.kernel_info(reply=True)["content"]["language_info"]["pygments_lexer"] == "shaderbook"


def test_the_commands_need_no_rust(installed):
    program, shader = (
        installed / "prefix/bin/shaderbook",
        "void mainImage(out vec4 c, vec2 p) { c = vec4(1, 0, 0, 1); }",
    )
    (installed / "red.glsl").write_text(shader)
    tab = {"type": "image", "name": "Image", "code": shader, "inputs": [], "outputs": []}
    (installed / "red.json").write_text(json.dumps({"info": {"id": "red", "name": "Red"}, "renderpass": [tab]}))
    for arguments in (["render", "red.glsl", "-o", "red.png"], ["import", "red.json", "-o", "red.ipynb"]):
        done = as_guest(installed, program, *arguments)
        assert done.returncode == 0, done.stderr
    assert pixel(Image.open(installed / "red.png"), 0, 0) == RED and "%%shader" in (installed / "red.ipynb").read_text()
    report = as_guest(installed, program, "doctor").stdout
    assert "ok       kernel" in report and "optional Rust" in report


def test_a_missing_mesa_is_named(installed):
    (installed / "no-mesa").mkdir()
    for name in ("libEGL.so", "libEGL.so.1"):
        (installed / "no-mesa" / name).write_text("not a library")
    with Guest(installed, "dark", LD_LIBRARY_PATH=str(installed / "no-mesa")) as kernel:
        kernel.fail(toy("c.r = 1.0;"), "libegl1")


def test_two_kernels_build_the_library_once_and_only_for_a_rust_cell(installed):
    cache = installed / "cache"
    settings = {"PATH": f"{installed}/rust/bin:{os.defpath}", "XDG_CACHE_HOME": str(cache)}
    before = files_in(installed / "prefix")
    with Guest(installed, "one", **settings) as one, Guest(installed, "other", **settings) as other:
        one.run(toy("c.r = 1.0;"))
        assert not (cache / "shaderbook").exists()
        with ThreadPoolExecutor() as pool:
            logs = [result.stream("stderr") for result in pool.map(assert_works, (one, other))]
    assert all("Building the library" in log for log in logs)
    assert sum("Compiling shaderbook" in log for log in logs) == 1
    assert files_in(installed / "prefix") == before


def test_pip_brings_every_part_and_takes_it_away(installed):
    before, prefix = new_environment(installed, "brief"), installed / "brief"
    pip_in(installed, "brief", "install", "--no-index", WHEEL.name)
    for part in (
        "share/jupyter/kernels/shaderbook/logo-svg.svg",
        "share/jupyter/labextensions/shaderbook/package.json",
        "etc/jupyter/jupyter_server_config.d/shaderbook.json",
    ):
        assert (prefix / part).exists()
    pip_in(installed, "brief", "uninstall", "--yes", "shaderbook")
    assert files_in(prefix) == before and not list(prefix.rglob("*shaderbook*"))


def test_the_program_needs_no_library_that_a_manylinux_system_lacks():
    assert json.loads(run("auditwheel", "show", "--json", WHEEL))["overall_tag"].startswith("manylinux")
