"""Every error of a Rust cell has the user's cell and line."""

import nbformat
import pytest

from tests.kernels import ROOT
from tests.scenes import HELPERS


def test_a_whole_number_in_the_depth_lesson_gets_rustcs_whole_error_and_the_fix(kernel):
    cells = [
        cell.source
        for cell in nbformat.read(ROOT / "notebooks/03-depth-and-w.ipynb", 4).cells
        if cell.cell_type == "code"
    ]
    tweaked = next(index for index, cell in enumerate(cells) if "let w = 1.0;" in cell)
    for cell in cells[:tweaked]:
        kernel.run(cell)
    cell = cells[tweaked].replace("let w = 1.0;", "let w = 2;")
    line = next(number for number, text in enumerate(cell.splitlines(), 1) if "scene(-0.5, w)" in text)
    result = kernel.fail(cell, f"this cell, line {line}", "expected `f64`, found integer", "write `w = 2.0`")
    assert result.reply["evalue"] == "mismatched types" and "function defined here" in result.error
    kernel.run(":clear")


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ('1;\nlet s = "abc;\nlet t = 1;', ["unterminated double quote string", "this cell, line 2"]),
        ("1;\nlet x = std::f32::", ["found the end of the cell", "this cell, line 2"]),
        ("1;\nlet x = 1\nlet y = 2;", ["expected `;`", "this cell, line 2"]),
        ("1;\n/* open", ["unterminated block comment", "this cell, line 2"]),
        ("1;\n2 }", ["this `}` has no match", "this cell, line 2"]),
        ("1;\nuse std::{fmt, nothing};", ["unresolved import", "this cell, line 2"]),
        ("struct S;\nimpl S {\n  fn a() {}\n  fn b() -> u8 { () }\n}", ["mismatched types", "this cell, line 4"]),
        ('1;\nprintln!("{} {}", 1);', ["2 positional arguments", "this cell, line 2"]),
        ("let v = vec![1];\ndrop(v);\nv.len()", ["borrow of moved value", "this cell, line 3", "value moved here"]),
        ("struct Mute;\nMute", ["doesn't implement `Debug`", "this cell, line 2"]),
        ("if true { return; }\nlet é = \"日本\"; é + nothing", ["this cell, line 2", "^^^^^^^ not found"]),
        ("1;\n:dep regex", ["at the top of its cell", "this cell, line 2"]),
        ("!pip install numpy", ["`:sh pip install numpy`"]),
        ("let xs = [0, 1.5, 4];", ["write `[0.0, 1.5, 4.0]`"]),
        ("let xs = vec![(0.5, 1.0), (-1, 2)];", ["write `[(0.5, 1.0), (-1.0, 2.0)]`"]),
        ('canvas(1, 1).attribute("p", 2, [[0.5, 0.5],\n[0, 1]]);', ["write `[[0.5, 0.5], [0.0, 1.0]]`"]),
        ("fn half(x: f64) -> f64 { x / 2.0 }\nhalf(3)", ["write `3.0`"]),
    ],
)  # fmt: skip
def test_a_compile_error_has_its_place_and_nothing_of_ours(kernel, code, words):
    error = kernel.fail(code, *words).error
    assert not any(ours in error for ours in ("shaderbook_", "notebook::", "evcxr", "lib.rs")), error


def test_a_definition_that_breaks_an_earlier_one_quotes_that(kernel):
    kernel.run("fn size() -> u8 { 1 }")
    count = kernel.run("// The caller.\nfn area() -> u8 { size() }").reply["execution_count"]
    kernel.fail("fn size() -> f32 { 1.0 }", f"cell [{count}], line 2", "put its new version in this cell too")
    assert kernel.run("fn size() -> f32 { 1.0 }\nfn area() -> f32 { size() }\narea()").text == "1.0"


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("let mut n = 1;\nassert!(n == 1);\nn = 2;\nassert!(n == 1);", 4),
        ("let mut n = 1;\nfor _ in 0..1 {\n  assert!(n == 1);\n  n = 2;\n  assert!(n == 1);\n}", 5),
        ('let mut s = "1";\ns.parse::<u8>()?;\ns = "x";\ns.parse::<u8>()?;', 4),
        ('let mut gl = solid("1, 0, 0");\ncheck(&gl, solid("1, 0, 0")).strict();\ngl = canvas(8, 8);\ncheck(&gl, solid("1, 0, 0")).strict()', 4),
        # The standard library gives a place of its own for this one.
        ("1;\nlet _ = std::time::Duration::ZERO - std::time::Duration::MAX;", 2),
    ],
)  # fmt: skip
def test_a_failing_statement_has_its_own_line(kernel, code, line):
    kernel.run(HELPERS)
    kernel.fail(code, f"at line {line}: ")


def test_a_stored_closure_panics_at_the_line_that_made_it(kernel):
    count = kernel.run('1;\nlet late: Box<dyn Fn()> = Box::new(|| panic!("late"));').reply["execution_count"]
    kernel.fail("late();", f"at line 2 of cell [{count}]", "called from line 1")


@pytest.mark.parametrize(
    ("fragment", "shader_line", "cell_line"),
    [
        ('"\nvoid main() {\n  gl_FragColor = vec3(1);\n}"', 3, 4),
        ('r#"void main() {\n  gl_FragColor = vec3(2); }"#', 2, 3),
        ('"void main() {\\n\\\n  int a;\\n  gl_FragColor = vec3(3);\\n\\\n}"', 3, 3),
        ('format!("{}\nvoid main() {{\n  if (true) {{ nothing; }}\n}}", "// One\\n// Two")', 4, 4),
    ],
)
def test_an_error_in_a_glsl_string_has_the_cells_line_too(kernel, fragment, shader_line, cell_line):
    code = f'let gl = canvas(1, 1);\nlet fragment = {fragment};\ngl.program("void main() {{}}", fragment);'
    kernel.fail(code, f"the shader's line {shader_line} is line {cell_line} of this cell")
