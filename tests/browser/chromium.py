"""Starts the system's Chromium."""

import os
import shutil
from typing import Any

from playwright.sync_api import Browser, Playwright

SWIFTSHADER = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
MESA = ["--use-gl=angle", "--use-angle=gl-egl", "--ignore-gpu-blocklist", "--enable-gpu"]
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--force-color-profile=srgb",
]
# In milliseconds. It is long, since another test may have the cores.
PATIENCE = 90_000


def launch(playwright: Playwright, flags: list[str], **options: Any) -> Browser:
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    assert program, "Chromium is not on PATH: scripts/test installs it"
    return playwright.chromium.launch(executable_path=program, args=FLAGS + flags, **options)


def launch_on_mesa(playwright: Playwright) -> Browser:
    """Its WebGL draws with the system's llvmpipe."""
    return launch(playwright, MESA, env={**os.environ, "EGL_PLATFORM": "surfaceless", "LIBGL_ALWAYS_SOFTWARE": "1"})
