"""A preprocessor for nbconvert, whose sanitizer would print our pictures and scripts as text."""

from typing import Any

from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode
from nbformat.v4 import new_output

# Every HTML output of ours starts so.
OUR_HTML = '<div class="tex2jax_ignore mathjax_ignore">'


def plain(output: NotebookNode) -> list[NotebookNode]:
    """The output as its picture, if it has one, and its text."""
    data = output.get("data", {})
    if not data.get("text/html", "").startswith(OUR_HTML):
        return [output]
    return [new_output("display_data", {form: data[form]}) for form in ("image/png", "text/plain") if form in data]


class Stills(Preprocessor):
    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> tuple[NotebookNode, Any]:
        if getattr(self.parent, "sanitize_html", False) and "outputs" in cell:
            cell.outputs = [part for output in cell.outputs for part in plain(output)]
        return cell, resources
