"""Starts JupyterLab with its default settings, and does what a reader does in it."""

import base64
import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import nbformat
from playwright.sync_api import expect

from tests.kernels import ROOT

PANEL = "window.jupyterapp?.shell.currentWidget"


class Lab:
    def __init__(self, home, *options):
        self.token, self.folder = secrets.token_hex(), shutil.copytree(ROOT / "notebooks", home / "notebooks")
        folders = {f"JUPYTER_{kind.upper()}_DIR": str(home / kind) for kind in ("config", "data", "runtime")}
        command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
        command += ["--expose-app-in-browser", "--JupyterNotebookApp.expose_app_in_browser=True"]
        # These keep the server off the network.
        command += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
        command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
        command += [f"--IdentityProvider.token={self.token}", *options]
        self.server = subprocess.Popen(command, cwd=self.folder, env={**os.environ, **folders})
        while not (found := [file for file in (home / "runtime").glob("jpserver-*.json") if file.stat().st_size]):
            assert self.server.poll() is None
            time.sleep(0.1)
        self.address = json.loads(found[0].read_text())["url"]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.server.terminate()
        self.server.wait()

    def set(self, page, plugin, **settings):
        """For the pages that are opened after it."""
        address = f"{self.address}lab/api/settings/{plugin}?token={self.token}"
        assert page.request.put(address, data={"raw": json.dumps(settings)}).ok

    def open(self, page, name, app="lab"):
        place = f"lab/workspaces/{secrets.token_hex(4)}/tree" if app == "lab" else "notebooks"
        page.goto(f"{self.address}{place}/{name}?token={self.token}")
        page.wait_for_function(f"{PANEL}?.sessionContext?.session?.kernel?.status === 'idle'")

    def open_new(self, page, *cells, app="lab"):
        """A cell is its code, or a whole cell with its outputs. Gives the file."""
        cells = [nbformat.v4.new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
        notebook, name = nbformat.v4.new_notebook(cells=cells), f"{secrets.token_hex(4)}.ipynb"
        notebook.metadata.kernelspec = {"name": "shaderbook", "display_name": "shaderbook", "language": "rust"}
        nbformat.write(notebook, self.folder / name)
        self.open(page, name, app)
        return self.folder / name


def cell_with(page, text):
    """Scrolls to it, since JupyterLab draws only the cells near the window."""
    page.evaluate(
        f"""async text => {{
            const notebook = {PANEL}.content;
            const cell = notebook.widgets.find(({{ model }}) => model.type === "code" && model.sharedModel.source.includes(text));
            await notebook.scrollToCell(cell, "start");
            cell.node.dataset.found = btoa(text);
        }}""",
        text,
    )
    return page.locator(f"[data-found='{base64.b64encode(text.encode()).decode()}']")


def sources(page):
    return page.evaluate(f"{PANEL}.content.widgets.map(({{ model }}) => model.sharedModel.source)")


def choose(page, menu, *items):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    for item in items:
        page.locator(".lm-Menu").get_by_text(item, exact=True).click()


def run_all(page):
    page.evaluate("""() => {
        window.hasRun = false;
        jupyterapp.commands.commandExecuted.connect((_, { id, result }) => {
            if (id === "notebook:run-all-cells") result.then(() => (window.hasRun = true));
        });
    }""")
    choose(page, "Run", "Run All Cells")
    page.wait_for_function("hasRun", timeout=200_000)


def retype(page, cell, old, new):
    # A click misses its line if JupyterLab is still scrolling, so it is repeated until the caret is there.
    for _ in range(10):
        cell.scroll_into_view_if_needed()
        cell.locator(".cm-line", has_text=old).first.click()
        page.wait_for_timeout(300)
        if old in page.evaluate("getSelection().anchorNode?.parentElement.closest('.cm-line')?.textContent ?? ''"):
            break
    for key in ("Home", "Shift+End"):
        page.keyboard.press(key)
    page.keyboard.insert_text(new)
    expect(cell.locator(".cm-line", has_text=new).first).to_be_attached()
    page.keyboard.press("Control+Enter")
