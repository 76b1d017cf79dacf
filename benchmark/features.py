"""Each feature at its usual size and at ten times that, through the kernel and in a plain Rust program."""

import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmark.cells import fresh, quoted
from benchmark.workloads import FEATURES, HELPERS
from tests.kernels import TARGET, Kernel

RUNS = 5
# The two sizes take turns, so that a busy spell of the machine does not pass for growth.
ROUNDS = 5
# Takes a feature's name, a size and some fresh numbers. Prints to stderr the seconds of each run,
# and the kilobytes by which the first raised its peak memory.
PROGRAM = """use shaderbook::prelude::*;

fn peak_kilobytes() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
}

fn main() {
    let arguments: Vec<_> = std::env::args().collect();
    let n: usize = arguments[2].parse().unwrap();
    scene(1, 1, 0.5).png();
    let before = peak_kilobytes();
    for t in arguments[3..].iter().map(|t| t.parse::<f64>().unwrap()) {
        let clock = std::time::Instant::now();
        match arguments[1].as_str() { ARMS _ => unreachable!() }
        eprintln!("{} {}", clock.elapsed().as_secs_f64(), peak_kilobytes() - before);
    }
}"""
SIMULATION = """%%shader 128x128 frame={} iChannel0=self
void mainImage(out vec4 c, in vec2 p) {{ c = texture(iChannel0, p / 128.0) + 1e-3 * {}; }}"""


def build_program(folder: Path) -> Path:
    arms = "".join(f"{quoted(name)} => {{ {code} }}\n" for name, (_, code) in FEATURES.items())
    (folder / "features.rs").write_text(PROGRAM.replace("ARMS", arms) + HELPERS)
    library = [f"--extern=shaderbook={TARGET}/release/libshaderbook.rlib"]
    library += [f"-Ldependency={built}" for built in TARGET.glob("release/build/*/*/out")]
    subprocess.run(["rustc", "-O", "--edition=2024", "-Awarnings", *library, "features.rs"], cwd=folder, check=True)
    return folder / "features"


def run_program(program: Path, name: str, size: int) -> tuple[float, float]:
    """The median milliseconds of a few runs in one process, and the megabytes of the first."""
    command = [str(program), name, str(size), *(fresh() for _ in range(RUNS))]
    report = subprocess.run(command, cwd=program.parent, check=True, capture_output=True, text=True).stderr
    seconds, kilobytes = zip(*(map(float, line.split()) for line in report.splitlines()), strict=True)
    return median(seconds) * 1000, kilobytes[0] / 1000


def in_program(program: Path, name: str, size: int) -> str:
    rounds = [(*run_program(program, name, size), *run_program(program, name, 10 * size)) for _ in range(ROUNDS)]
    usual, usual_memory, large, large_memory = map(median, zip(*rounds, strict=True))
    return f"{usual:.1f} | {large:.1f} | {large / usual:.1f}× | {usual_memory:.0f} | {large_memory:.0f}"


def in_cell(kernel: Kernel, code: str, size: int) -> str:
    cells = (f"{{ let (n, t): (usize, f64) = ({size}, {fresh()}); {code} }};" for _ in range(RUNS))
    return f"{median(kernel.run(cell).seconds for cell in cells) * 1000:.0f}"


def first_tab(code: str) -> float:
    with Kernel() as kernel:
        kernel.run("let gl = canvas(1, 1);")
        kernel.settle()
        return kernel.finish(kernel.client.complete(code)).seconds


def features() -> None:
    with tempfile.TemporaryDirectory() as folder, Kernel(cwd=folder) as kernel:
        program = build_program(Path(folder))
        kernel.run(HELPERS + "let gl = scene(1, 1, 0.0);")
        print("\n| Feature | Size | Cell | ×10 | Program | ×10 | Growth | MB | ×10 |\n" + "|---" * 9 + "|")
        for name, (size, code) in FEATURES.items():
            cells = " | ".join(in_cell(kernel, code, n) for n in (size, 10 * size))
            print(f"| {name} | {size:,} | {cells} | {in_program(program, name, size)} |", flush=True)
        requests: dict[str, Callable[[], str]] = {
            "completion": lambda: kernel.client.complete(f"let a = {fresh()}; gl.depth_"),
            "Shift-Tab": lambda: kernel.client.inspect(f"let a = {fresh()}; gl.depth_func"),
            "a Rust cell with an error": lambda: kernel.client.execute(f"let a: i32 = {fresh()};"),
            "a GLSL cell with an error": lambda: kernel.client.execute(f"%%shader\nint a = {fresh()};"),
            "a `%%shader` simulation of 100 frames": lambda: kernel.client.execute(SIMULATION.format(100, fresh())),
            "the same, of 1,000": lambda: kernel.client.execute(SIMULATION.format(1000, fresh())),
        }
        print("\n| In the kernel only | ms |\n|---|---|")
        for name, request in requests.items():
            print(f"| {name} | {median(kernel.finish(request()).seconds for _ in range(9)) * 1000:.0f} |")
    for code in ("gl.enable(DEP", "vec![1].it"):
        print(f"| the first Tab, at `{code}` | {median(first_tab(code) for _ in range(3)) * 1000:.0f} |")
