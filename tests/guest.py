"""Uses an install as someone other than its author: outside the checkout, not as root, and with no network."""

import os
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.kernels import Kernel, pixel
from tests.scenes import HELPERS, RED, WHITE, toy

NOBODY = 65534
# `nobody` where this account may switch, and otherwise itself, which is then not root.
AS_GUEST = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
OWNER = AS_GUEST.get("user", -1)


def run(*command, cwd=None, **environment):
    done = subprocess.run(command, cwd=cwd, env={**os.environ, **environment}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def assert_works(kernel):
    result = kernel.run(HELPERS + 'solid("1, 0, 0")')
    assert pixel(result.picture, 0, 0) == RED
    assert pixel(kernel.run(toy("c = vec4(1);")).picture, 0, 0) == WHITE
    return result


def cut_off(home):
    """An account with no crates of its own and no way to fetch any."""
    return {"HOME": str(home), "PATH": os.defpath, "CARGO_NET_OFFLINE": "true"}


def copy_toolchain(folder):
    sysroot = Path(run("rustc", "--print", "sysroot").strip())
    (folder / "bin").mkdir(parents=True)
    for part in ("bin/rustc", "bin/cargo", "lib"):
        run("cp", "-a", "--reflink=auto", sysroot / part, folder / part)
    return folder


@contextmanager
def public_folder():
    """One that any account can read, with a toolchain in `rust`. pytest's own folders are private."""
    with tempfile.TemporaryDirectory(prefix="共有 install ") as name:
        folder = Path(name)
        folder.chmod(0o755)
        copy_toolchain(folder / "rust")
        yield folder


class Guest(Kernel):
    def __init__(self, shared, home, **environment):
        self.home = Path(tempfile.mkdtemp(prefix=home, dir=shared))
        super().__init__(prefix=shared / "prefix", cwd=self.home, env={**cut_off(self.home), **environment}, **AS_GUEST)

    def prepare(self):
        self.manager.connection_file, self.manager.cache_ports = str(self.home / "connection.json"), False
        self.manager.write_connection_file()
        for path in (self.home, self.manager.connection_file):
            os.chown(path, OWNER, -1)
