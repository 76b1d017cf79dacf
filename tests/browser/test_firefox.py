"""The player in Debian's Firefox. It has WebGL only under a display, and Playwright cannot drive it."""

import json
import os
import queue
import signal
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.browser.cube import CUBE
from tests.browser.pictures import agreement
from tests.kernels import decode, pixel
from tests.scenes import COUNTED, COUNTER, HELPERS, RED

READER = """<script type="module">
const until = async (found) => { while (!found()) await new Promise(requestAnimationFrame); };
const [cube, counted] = [...document.querySelectorAll("[data-scene]")].map((view) => view.shadowRoot);
const picture = (view) => view.querySelector("canvas").toDataURL().split(",")[1];
await until(() => cube.querySelector("canvas") && parseInt(counted.querySelector("footer output")?.textContent.slice(6)) > 10);
const before = picture(cube);
Object.assign(cube.querySelector("input"), { value: 1.2 }).dispatchEvent(new Event("input"));
await until(() => picture(cube) !== before);
fetch("/", { method: "POST", body: JSON.stringify([before, picture(cube), picture(counted)]) });
</script>"""


def pictures_from_firefox(html, profile):
    reports = queue.Queue()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path == "/" else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(html.encode())

        def do_POST(self):
            if self.path == "/":
                reports.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        # Firefox's own requests go to this server too, and so stay off the network.
        proxy = {"type": 1, "http": "127.0.0.1", "ssl": "127.0.0.1"} | dict.fromkeys(
            ["http_port", "ssl_port"], server.server_port
        )
        lines = [f'user_pref("network.proxy.{name}", {json.dumps(value)});\n' for name, value in proxy.items()]
        (profile / "user.js").write_text("".join(lines))
        command = [
            "xvfb-run",
            "--auto-servernum",
            "firefox-esr",
            "--profile",
            profile,
            f"http://127.0.0.1:{server.server_port}/",
        ]
        firefox = subprocess.Popen(command, start_new_session=True, env={**os.environ, "HOME": str(profile)})
        try:
            return map(decode, reports.get(timeout=120))
        finally:
            os.killpg(firefox.pid, signal.SIGTERM)
            firefox.wait()
            server.shutdown()


def test_a_slider_and_a_simulation_play(kernel, tmp_path):
    kernel.run(COUNTER)
    views = [kernel.run(code).data[-1]["text/html"] for code in (HELPERS + CUBE, COUNTED)]
    before, after, counted = pictures_from_firefox("<!doctype html>" + "".join(views) + READER, tmp_path)
    assert agreement(before, kernel.run("view.picture()").picture) > 0.99
    assert agreement(after, kernel.run('view.at("size", 1.2).picture()').picture) > 0.99
    assert pixel(counted, 0, 0) == RED
