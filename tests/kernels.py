"""Drives a kernel through the real jupyter_client. The tests and the benchmark share it."""

import base64
import io
import json
import os
import time
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

import psutil
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
LIBRARY = f":dep shaderbook = {{ path = {json.dumps(str(ROOT))} }}\nuse shaderbook::prelude::*;"
Message = dict[str, Any]


def register_stock_kernel(data_folder: Path) -> None:
    """Makes the published evcxr_jupyter known to Jupyter as `stock`."""
    folder = data_folder / "kernels/stock"
    folder.mkdir(parents=True)
    argv = [str(TARGET / "release/evcxr_jupyter"), "--control_file", "{connection_file}"]
    spec = {"argv": argv, "display_name": "stock", "language": "rust", "interrupt_mode": "message"}
    (folder / "kernel.json").write_text(json.dumps(spec))
    os.environ["JUPYTER_PATH"] = str(data_folder)


def decode(png: str) -> Image.Image:
    return Image.open(io.BytesIO(base64.b64decode(png)))


def pixel(picture: Image.Image, x: int, y: int) -> Any:
    """With (0, 0) at the bottom left."""
    return picture.convert("RGBA").getpixel((x, picture.height - 1 - y))


@dataclass
class Result:
    reply: Message = field(default_factory=dict)
    outputs: list[Message] = field(default_factory=list)
    seconds: float = 0.0

    @property
    def kinds(self) -> list[str]:
        return [output["msg_type"] for output in self.outputs]

    @property
    def data(self) -> list[dict[str, str]]:
        """Of each output but a line of progress."""
        contents = [output["content"] for output in self.outputs]
        return [content["data"] for content in contents if "data" in content and "transient" not in content]

    @property
    def text(self) -> str:
        return self.data[-1]["text/plain"]

    @property
    def picture(self) -> Image.Image:
        return decode(self.data[-1]["image/png"])

    @property
    def error(self) -> str:
        return "\n".join(self.reply.get("traceback", []))

    def stream(self, name: str = "stdout") -> str:
        return "".join(out["content"]["text"] for out in self.outputs if out["content"].get("name") == name)


class Kernel:
    def __init__(self, name: str = "shaderbook", prefix: Path | None = None, **launch: Any) -> None:
        specs = (
            KernelSpecManager(kernel_dirs=[str(prefix / "share/jupyter/kernels")]) if prefix else KernelSpecManager()
        )
        self.manager = KernelManager(kernel_name=name, kernel_spec_manager=specs)
        self.prepare()
        # The peers log their every build.
        log = None if name == "shaderbook" else DEVNULL
        self.manager.start_kernel(stdout=log, stderr=log, **launch)
        self.client = self.manager.client()
        self.client.start_channels()
        self.client.wait_for_ready(timeout=300)

    def prepare(self) -> None:
        """Runs before the kernel starts."""

    def __enter__(self) -> "Kernel":
        return self

    def __exit__(self, *_: object) -> None:
        self.client.stop_channels()
        if self.manager.has_kernel:
            self.manager.shutdown_kernel()

    @property
    def process(self) -> psutil.Process:
        return psutil.Process(getattr(self.manager.provisioner, "pid"))  # noqa: B009

    def helpers(self, role: str = "") -> list[psutil.Process]:
        """The kernel's descendants, or those that were started as `shaderbook ROLE`."""
        found = []
        for child in self.process.children(recursive=True):
            try:
                if not role or child.cmdline()[1:2] == [role]:
                    found.append(child)
            except psutil.Error:
                continue
        return found

    @property
    def work_done(self) -> float:
        """Its processor time, with that of the helpers that have ended. Other programs do not add to it."""
        return float(sum(self.process.cpu_times()[:4]))

    def settle(self) -> None:
        """Pauses until the kernel has done what it does while a reader is idle."""
        while True:
            before = self.work_done
            time.sleep(5)
            if self.work_done - before < 0.1:
                return

    def finish(self, request: str, timeout: float = 300) -> Result:
        """Gathers a request's outputs up to idle, and its reply."""
        result, started = Result(), time.perf_counter()
        while True:
            message = self.client.get_iopub_msg(timeout=timeout)
            if message["parent_header"].get("msg_id") != request:
                continue
            if message["content"].get("execution_state") == "idle":
                break
            if message["msg_type"] not in ("status", "execute_input"):
                result.outputs.append(message)
        result.seconds = time.perf_counter() - started
        while (reply := self.client.get_shell_msg(timeout=timeout))["parent_header"].get("msg_id") != request:
            pass
        result.reply = reply["content"]
        return result

    def attempt(self, code: str, timeout: float = 300, **options: Any) -> Result:
        started = time.perf_counter()
        request = self.client.execute(code, **options)
        sending = time.perf_counter() - started
        result = self.finish(request, timeout)
        result.seconds += sending
        return result

    def run(self, code: str) -> Result:
        result = self.attempt(code)
        assert result.reply["status"] == "ok", result.error or result.outputs
        return result

    def fail(self, code: str, *words: str) -> Result:
        result = self.attempt(code)
        assert result.reply["status"] == "error", result.outputs
        assert all(word in result.error for word in words), result.error
        return result

    def ask_by_comm(self, question: Message) -> Message:
        """As the JupyterLab extension does."""
        content = {"comm_id": "question", "target_name": "shaderbook", "data": question}
        self.client.shell_channel.send(self.client.session.msg("comm_open", content))
        while (message := self.client.get_iopub_msg(timeout=90))["msg_type"] != "comm_close":
            pass
        return dict(message["content"]["data"])

    def complete(self, code: str) -> Message:
        return self.finish(self.client.complete(code)).reply

    def inspect(self, code: str) -> str:
        return str(self.finish(self.client.inspect(code)).reply["data"].get("text/plain", ""))
