"""A server extension that keeps pictures in the HTML that Jupyter's menu exports."""

from jupyter_server.serverapp import ServerApp


def _load_jupyter_server_extension(server: ServerApp) -> None:
    # By name, since importing nbconvert would slow the server's start.
    server.config.HTMLExporter.preprocessors.append("shaderbook.stills.Stills")
