"""The install and `:dep` under the Rust and the cargo settings that users have."""

import os
import subprocess

import pytest

from tests.guest import copy_toolchain
from tests.kernels import TARGET, Kernel, pixel
from tests.scenes import HELPERS, RED

# A macro, a build script, and crates that only other crates use.
DEPENDENCY = """:dep serde = { version = "1", features = ["derive"] }
#[derive(serde::Serialize)] struct Tagged;
fn is_serial(_: impl serde::Serialize) -> bool { true }
let ranges = std::collections::HashMap::from([(is_serial(Tagged), 0..1)]);"""


def test_a_rust_outside_rustup_and_cargos_settings_for_other_projects(tmp_path):
    sysroot = copy_toolchain(tmp_path / "rust")
    environment = os.environ | {
        "PATH": f"{sysroot}/bin:{os.defpath}",
        "RUSTC_BOOTSTRAP": "1",
        "CARGO_UNSTABLE_EMBED_METADATA": "false",
        "CARGO_BUILD_TARGET": "wasm32-unknown-unknown",
        "CARGO_BUILD_BUILD_DIR": str(tmp_path / "elsewhere"),
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
    }
    command = [TARGET / "release/shaderbook", "install", "--prefix", tmp_path]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    with Kernel(prefix=tmp_path, cwd=tmp_path, env=environment) as kernel:
        kernel.run(HELPERS + 'let gl = solid("1, 0, 0");')
        kernel.run(DEPENDENCY)
        assert kernel.run("ranges").text == "{true: 0..1}"
        assert pixel(kernel.run("gl").picture, 0, 0) == RED


@pytest.fixture
def old_rust(tmp_path):
    (tmp_path / "bin").mkdir()
    for program in ("rustc", "cargo"):
        script = f'#!/bin/sh\ncase "$*" in\n--version) echo {program} 1.99.0;;\n*) echo {tmp_path};;\nesac\n'
        (tmp_path / "bin" / program).write_text(script)
        (tmp_path / "bin" / program).chmod(0o755)
    return tmp_path / "bin"


def test_an_old_rust_first_on_path_is_passed_over(old_rust):
    with Kernel(env={**os.environ, "PATH": f"{old_rust}:{os.environ['PATH']}"}) as kernel:
        result = kernel.run("canvas(2, 3)")
    assert (result.picture.size, result.stream("stderr")) == ((2, 3), "")


def test_an_old_rust_alone_is_named_with_the_fix(old_rust, tmp_path):
    command = [TARGET / "release/shaderbook", "install", "--prefix", tmp_path]
    done = subprocess.run(command, env={"HOME": str(tmp_path), "PATH": str(old_rust)}, capture_output=True, text=True)
    assert done.returncode == 1 and "rustc 1.99.0" in done.stderr and "rustup update" in done.stderr


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("rust-toolchain.toml", '[toolchain]\nchannel = "1.63.0"'),
        ("evcxr.toml", '[evcxr]\ntmpdir = "my builds"\nsccache = "nowhere"\nprelude = "panic!();"'),
        ("evcxr.toml", "not = TOML"),
    ],
)
def test_settings_beside_the_notebook_are_left_to_other_tools(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    (tmp_path / "white.glsl").write_text("void mainImage(out vec4 c, vec2 p) { c = vec4(1); }")
    with Kernel(cwd=tmp_path) as kernel:
        for _ in range(20):
            kernel.run('%%shader\n#include "white.glsl"')
        result = kernel.run('assert!(std::fs::exists("white.glsl")?); canvas(2, 3)')
    assert (result.picture.size, result.stream("stderr")) == ((2, 3), "")
    assert {path.name for path in tmp_path.iterdir()} == {name, "white.glsl"}
