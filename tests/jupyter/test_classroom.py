"""Eight students at once, under a real JupyterHub on loopback, with one install."""

import json
import secrets
import socket
import subprocess
import sys
import threading
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
import websocket
from jupyter_client.session import Session

from tests.kernels import decode, pixel

STUDENTS = [f"student{number}" for number in range(8)]
TOKEN = secrets.token_hex()
VERTEX = "%%vertex COVER\n#version 300 es\nvoid main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0, 1); }"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def request(address, method="GET", body=None):
    data = json.dumps(body).encode() if body else None
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(
        urllib.request.Request(f"http://{address}", data, {"Authorization": f"token {TOKEN}"}, method=method)
    ) as reply:
        return json.loads(reply.read() or "{}")


@pytest.fixture
def hub(tmp_path, eventually):
    address = f"127.0.0.1:{free_port()}"
    (tmp_path / "jupyterhub_config.py").write_text(f"""
c.JupyterHub.bind_url = "http://{address}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{free_port()}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{free_port()}"
c.JupyterHub.authenticator_class = "null"
c.Authenticator.allowed_users = {set(STUDENTS)}
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = "{tmp_path}/{{username}}"
c.Spawner.args = ["--allow-root"]
c.Spawner.http_timeout = c.Spawner.start_timeout = 300
c.JupyterHub.services = [{{"name": "teacher", "api_token": "{TOKEN}"}}]
c.JupyterHub.load_roles = [{{"name": "teacher", "services": ["teacher"], "scopes": ["admin:users", "admin:servers", "access:servers"]}}]
""")
    server = subprocess.Popen([sys.executable, "-m", "jupyterhub"], cwd=tmp_path)

    def is_up():
        assert server.poll() is None
        with suppress(OSError):
            return request(f"{address}/hub/api/users")

    eventually(is_up, 120)
    yield address
    server.terminate()
    server.wait()


def execute(channel, code):
    message = Session().msg("execute_request", {"code": code, "silent": False})
    channel.send(json.dumps({**message, "channel": "shell"}, default=str))
    data = None
    while True:
        answer = json.loads(channel.recv())
        if answer["parent_header"].get("msg_id") == message["msg_id"]:
            assert answer["msg_type"] != "error", answer["content"]
            data = answer["content"].get("data", data)
            if answer["content"].get("execution_state") == "idle":
                return data


def test_eight_students_work_at_once_and_apart(hub, tmp_path, eventually):
    together = threading.Barrier(len(STUDENTS), timeout=400)

    def study(number):
        name, level = STUDENTS[number], number * 30
        request(f"{hub}/hub/api/users/{name}/server", "POST")
        eventually(lambda: request(f"{hub}/hub/api/users/{name}")["servers"][""]["ready"], 300)
        kernel = request(f"{hub}/user/{name}/api/kernels", "POST", {"name": "shaderbook"})["id"]
        address = f"ws://{hub}/user/{name}/api/kernels/{kernel}/channels"
        with closing(
            websocket.create_connection(
                address, 400, header=[f"Authorization: token {TOKEN}"], http_no_proxy=["127.0.0.1"]
            )
        ) as channel:
            execute(channel, VERTEX)
            execute(
                channel,
                f"%%fragment MINE\n#version 300 es\nout highp vec4 c; void main() {{ c = vec4({level}.0 / 255.0, 0, 0, 1); }}",
            )
            execute(channel, f"let number = {number}; let gl = canvas(64, 64);")
            # Everyone has now used the same names for different things.
            together.wait()
            shown = execute(
                channel,
                'gl.use_program(&gl.program(COVER, MINE)); gl.draw_arrays(TRIANGLES, 0, 3); gl.save("work.png"); gl',
            )
            assert pixel(decode(shown["image/png"]), 0, 0) == (level, 0, 0, 255)
            assert execute(channel, "number")["text/plain"] == str(number)
        return (tmp_path / name / "work.png").read_bytes()

    with ThreadPoolExecutor(len(STUDENTS)) as pool:
        assert len(set(pool.map(study, range(len(STUDENTS))))) == len(STUDENTS)
