import json
import os
import shutil
import subprocess

import pytest

from tests.guest import Guest, assert_works, cut_off, public_folder, run
from tests.kernels import ROOT, TARGET, Kernel

PROGRAM = TARGET / "release/shaderbook"
# Optimising our own crates again would take most of an install's time.
UNOPTIMISED = [f"--config=profile.release.package.{name}.opt-level=0" for name in ("shaderbook", "shaderbook-kernel")]
KERNEL = "share/jupyter/kernels/shaderbook"


@pytest.fixture
def checkout(tmp_path):
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (tmp_path / "checkout" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, tmp_path / "checkout" / name)
    for step in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "test"],
    ):
        run("git", *step, cwd=tmp_path / "checkout")
    return tmp_path / "checkout"


def cargo_install_and_use(tmp_path, checkout, *source):
    # Sharing the build folder spares a second build of the dependencies. The target folder is not shared, since cargo
    # moves the program out of it, and other tests may be running that.
    folders = ["--root", tmp_path / "cargo", "--target-dir", tmp_path / "target"]
    run("cargo", "install", "--locked", *folders, *UNOPTIMISED, *source, CARGO_BUILD_BUILD_DIR=str(TARGET))
    shutil.rmtree(checkout)
    run(tmp_path / "cargo/bin/shaderbook", "install", "--prefix", tmp_path / "prefix", CARGO_NET_OFFLINE="true")
    shutil.rmtree(tmp_path / "cargo")
    with Kernel(prefix=tmp_path / "prefix", env=cut_off(tmp_path)) as kernel:
        assert assert_works(kernel).stream("stderr") == ""


def test_cargo_install_from_git_outlives_the_checkout(tmp_path, checkout):
    cargo_install_and_use(tmp_path, checkout, "--git", checkout.as_uri(), "shaderbook-kernel")


def test_cargo_install_from_packages_outlives_them(tmp_path, checkout):
    run(
        "cargo",
        "package",
        "--no-verify",
        "-p",
        "shaderbook",
        "-p",
        "shaderbook-kernel",
        cwd=checkout,
        CARGO_TARGET_DIR=str(tmp_path / "packed"),
    )
    shutil.rmtree(checkout)
    for package in (tmp_path / "packed/package").glob("*.crate"):
        checkout.mkdir(exist_ok=True)
        run("tar", "-xf", package, "-C", checkout)
    library, kernel = sorted(checkout.iterdir())
    # No registry has the library yet, so its package stands in.
    patch = ["--config", f"patch.crates-io.shaderbook.path={json.dumps(str(library))}"]
    run("cargo", *patch, "metadata", "--format-version=1", cwd=kernel)
    cargo_install_and_use(tmp_path, checkout, *patch, "--path", kernel)


@pytest.fixture(scope="module")
def shared():
    """A public folder with an install."""
    with public_folder() as folder:
        old_mask = os.umask(0o077)
        try:
            (folder / "prefix" / KERNEL).mkdir(parents=True)
            run("chmod", "-R", "a+rX", folder / "prefix")
            run(PROGRAM, "install", "--prefix", folder / "prefix", PATH=f"{folder}/rust/bin:{os.defpath}")
        finally:
            os.umask(old_mask)
        yield folder


@pytest.fixture
def read_only(shared):
    run("chmod", "-R", "a-w", shared / "prefix")
    yield
    run("chmod", "-R", "u+w", shared / "prefix")


def test_a_read_only_install_serves_another_account(shared, read_only):
    with Guest(shared, "guest") as kernel:
        assert kernel.process.uids().real != 0
        assert assert_works(kernel).stream("stderr") == ""


def test_a_changed_toolchain_leads_to_one_visible_rebuild(shared, read_only):
    newer = shared / "newer"
    (newer / "bin").mkdir(parents=True)
    (newer / "lib").symlink_to(shared / "rust/lib")
    (newer / "bin/cargo").symlink_to(shared / "rust/bin/cargo")
    (newer / "bin/rustc").write_text(
        f'#!/bin/sh\ncase "$*" in\n--version) echo rustc 9.9.9;;\n"--print sysroot") echo "{newer}";;\n*) exec "{shared}/rust/bin/rustc" "$@";;\nesac\n'
    )
    run("chmod", "-R", "a+rx", newer)
    with Guest(shared, "upgraded", PATH=f"{newer}/bin:{os.defpath}") as kernel:
        progress = assert_works(kernel).stream("stderr")
        assert "once for rustc 9.9.9" in progress and "Compiling shaderbook" in progress
        kernel.manager.restart_kernel()
        kernel.client.wait_for_ready(timeout=60)
        assert assert_works(kernel).stream("stderr") == ""


def test_install_replaces_an_older_one_and_uninstall_removes_it(tmp_path):
    kernels = tmp_path / "data/kernels"
    environment = {"JUPYTER_DATA_DIR": str(tmp_path / "data"), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    # No cell loads this library, so it need not be optimised.
    environment["CARGO_PROFILE_RELEASE_OPT_LEVEL"] = "0"
    for name in ("shaderbook/build-0123/libshaderbook.so", "shaderbook/kernel.json", "other/kernel.json"):
        (kernels / name).parent.mkdir(parents=True, exist_ok=True)
        (kernels / name).write_text("old")
    assert "Building the library" in run(PROGRAM, "install", **environment)
    assert not (kernels / "shaderbook/build-0123").exists()
    assert "Building the library" not in run(PROGRAM, "install", **environment)
    assert json.loads((kernels / "shaderbook/kernel.json").read_text())["argv"][0] == str(
        kernels / "shaderbook/shaderbook"
    )
    run(PROGRAM, "uninstall", **environment)
    assert [path.name for path in kernels.iterdir()] == ["other"]


def test_doctor_names_the_renderer_and_each_mend(tmp_path):
    assert "drew a triangle with" in run(PROGRAM, "doctor")
    for name in ("libEGL.so", "libEGL.so.1"):
        (tmp_path / name).write_text("not a library")
    bare = {"HOME": str(tmp_path), "PATH": str(tmp_path), "LD_LIBRARY_PATH": str(tmp_path)}
    done = subprocess.run([PROGRAM, "doctor"], env=bare, capture_output=True, text=True)
    assert done.returncode == 1
    for fix in (
        "apt-get install libegl1",
        "rustup.rs",
        "build-essential",
        "shaderbook install",
        "pip install jupyterlab",
    ):
        assert fix in done.stdout
