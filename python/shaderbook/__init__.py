"""What joins the shaderbook kernel to Jupyter's Python tools. Each finds its module through an entry point."""


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": "shaderbook.export"}]
