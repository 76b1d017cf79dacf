"""The recipes of docs/teaching.md, as they are written there, on five submissions."""

import csv
import os
import re
import shutil
import subprocess

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from PIL import Image

from tests.kernels import ROOT
from tests.scenes import BLUE, GREEN, RED

PAGE = (ROOT / "docs/teaching.md").read_text()
RUST = """fn {name}() -> Canvas {{
    let gl = canvas(8, 8);
    // BEGIN SOLUTION
    {solution}
    // END SOLUTION
    gl
}}"""
GLSL = """%%shader {name} 8x8
void mainImage(out vec4 c, vec2 p) {{
    // BEGIN SOLUTION
    {solution}
    // END SOLUTION
}}"""
FILL = "gl.clear_color({}, 1); gl.clear(COLOR);"
# Their points are powers of two, so that a total says which were earned.
EXERCISES = [
    (RUST, "red", FILL.format("1, 0, 0"), 'check(red(), "red.png")', 1),
    (GLSL, "LIME", "c = vec4(0, 1, 0, 1);", "%check LIME green.png", 2),
    (RUST, "blue", 'eprintln!("nearly there"); ' + FILL.format("0, 0, 1"), 'check(blue(), "blue.png")', 4),
    (GLSL, "ROSE", "c = vec4(1, 0, 0, 1);", 'check(ROSE, "red.png")', 8),
]
ENDLESS_GLSL = "c = vec4(0, 1, 0, 1); while (p.x > 0.0) c.r = sin(c.r);"
# Each student's own answers, and the marks that those earn.
STUDENTS = {
    "right": ({}, 15),
    "wrong": ({"red": FILL.format("0, 1, 0"), "LIME": "c = vec4(1);", "ROSE": "c = vec4(0);"}, 4),
    "not_compiling": ({"red": "gl.clear_colour(1);", "LIME": "c = 1;"}, 12),
    "endless_glsl": ({"LIME": ENDLESS_GLSL}, 13),
    "endless_rust": ({"red": "while gl.width() > 0 {}"}, 14),
}


def block(language, word):
    return next(code for code in re.findall(rf"(?ms)^```{language}\n(.*?)^```", PAGE) if word in code)


def graded(source, name, points=None):
    is_test = points is not None
    marks = {"grade": is_test, "solution": not is_test, "locked": is_test, "task": False, "grade_id": name}
    return new_code_cell(
        source, metadata={"nbgrader": {"schema_version": 3, **marks, **({"points": points} if is_test else {})}}
    )


def assignment(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name, color in [("red", RED), ("green", GREEN), ("blue", BLUE)]:
        Image.new("RGBA", (8, 8), color).save(folder / f"{name}.png")
    cells = []
    for template, name, solution, test, points in EXERCISES:
        cells += [graded(template.format(name=name, solution=solution), name), graded(test, f"test_{name}", points)]
    spec = {"name": "shaderbook", "display_name": "shaderbook", "language": "rust"}
    return new_notebook(cells=cells, metadata={"kernelspec": spec})


def answered(handout, answers):
    notebook = nbformat.read(handout, 4)
    for cell, (_, name, solution, *_) in zip(notebook.cells[::2], EXERCISES, strict=True):
        assert solution not in cell.source
        cell.source = cell.source.replace("// Your code goes here.", answers.get(name, solution))
    return notebook


def test_each_submission_gets_the_marks_that_it_earned(tmp_path):
    def run(command):
        subprocess.run(command, shell=True, check=True, cwd=tmp_path, env={**os.environ, "HOME": str(tmp_path)})

    (tmp_path / "nbgrader_config.py").write_text(block("python", "course_id"))
    nbformat.write(assignment(tmp_path / "source/week1"), tmp_path / "source/week1/work.ipynb")
    generate, _, autograde, export = block("sh", "autograde").splitlines()
    run(generate)
    for student, (answers, _) in STUDENTS.items():
        folder = shutil.copytree(tmp_path / "release/week1", tmp_path / "submitted" / student / "week1")
        nbformat.write(answered(folder / "work.ipynb", answers), folder / "work.ipynb")
    run(autograde)
    run(export)
    with open(tmp_path / "grades.csv") as grades:
        scores = {row["student_id"]: float(row["score"]) for row in csv.DictReader(grades)}
    assert scores == {student: marks for student, (_, marks) in STUDENTS.items()}


def test_nbconvert_marks_on_past_an_endless_answer(tmp_path):
    notebook = assignment(tmp_path)
    notebook.cells[0].source = notebook.cells[0].source.replace("gl.clear(COLOR);", "while gl.width() > 0 {}")
    notebook.cells[4].source = notebook.cells[4].source.replace("0, 0, 1", "0, 1, 1")
    nbformat.write(notebook, tmp_path / "handed-in.ipynb")
    subprocess.run(block("sh", "handed-in"), shell=True, check=True, cwd=tmp_path)
    tests = nbformat.read(tmp_path / "marked.ipynb", 4).cells[1::2]
    solved = [any(output.output_type == "execute_result" for output in cell.outputs) for cell in tests]
    assert solved == [False, True, False, True]


@pytest.mark.parametrize("commands", re.findall(r"(?ms)^```sh\n(.*?)^```", PAGE))
def test_every_command_has_a_time_limit(commands):
    lines = commands.replace("\\\n", "").splitlines()
    assert all(re.match(r"#|export |(\w+=\S+ )*timeout \d+ ", line) for line in lines)
