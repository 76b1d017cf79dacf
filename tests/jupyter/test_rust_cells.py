import pytest

from tests.kernels import LIBRARY, decode, pixel
from tests.scenes import BLUE, HELPERS, RED


@pytest.fixture(scope="module", autouse=True)
def helpers(kernel):
    assert kernel.run(HELPERS).outputs == []


def test_the_stock_kernels_first_cell_builds_nothing(kernel):
    assert kernel.run(LIBRARY).outputs == []
    assert kernel.run(':dep shaderbook = { path = "nowhere" }\n\n1').text == "1"


def test_show_print_show_then_panic_come_in_order(kernel):
    result = kernel.fail(
        'solid("1, 0, 0").show();\nprintln!("between");\nsolid("0, 0, 1").show();\npanic!("the end");',
        "the end",
        "line 4",
    )
    assert result.kinds == ["display_data", "stream", "display_data", "error"]
    assert [pixel(decode(data["image/png"]), 0, 0) for data in result.data] == [RED, BLUE]
    assert "backtrace" not in result.error.lower() + result.stream("stderr")


def test_output_arrives_while_the_cell_still_runs(kernel, folder):
    wait = 'while !std::fs::exists("seen").unwrap() { std::thread::yield_now(); }'
    request = kernel.client.execute(
        f'canvas(1, 1).show(); print!("no newline"); std::io::Write::flush(&mut std::io::stdout()).unwrap(); {wait}'
    )
    while kernel.client.get_iopub_msg(timeout=60)["content"].get("text") != "no newline":
        pass
    (folder / "seen").touch()
    assert kernel.finish(request).reply["status"] == "ok"


def test_a_new_number_can_be_the_cells_value(kernel):
    assert [kernel.run(code).text for code in ("let w = 0.5; w", "let n = 3; n")] == ["0.5", "3"]


def test_an_unfinished_line_stays_with_its_cell(kernel):
    result = kernel.run('for i in 0..3 { print!("{i}E"); }')
    assert (result.kinds, result.stream()) == (["stream"], "0E1E2E")


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("assert_eq!(1 + 1, 3);", ["left: 2", "right: 3"]),
        ('let file = std::fs::read("no such file")?;', ["No such file", "line 2"]),
        ('gl.uniform("w", 1);', ['at line 2: gl.uniform("w", 1);', "no uniform `w`"]),
        ("gl.assert_pixel(0, 0, [0, 0, 0, 0]);", ["(0, 0, 255, 255)", "line 2"]),
        ('let wrong: i32 = "text";', ["mismatched types", "this cell, line 2", "^^^^^^"]),
        ('let 名前 = "é"; gl.enable(LEQUAL);', ["expected `Capability`, found `Compare`", "line 2"]),
    ],
)
def test_a_failure_gives_its_reason_and_keeps_earlier_variables(kernel, code, words):
    kernel.run('let gl = solid("1, 0, 0"); let mut kept = vec![1];')
    kernel.fail(f'let gl = solid("0, 0, 1"); let kept = 0;\n{code}', *words)
    assert kernel.run("kept.push(2); (gl.pixel(0, 0), kept.len())").text == "([255, 0, 0, 255], 2)"


def test_a_variable_that_a_failed_cell_used_up_is_reported_lost(kernel):
    kernel.run('let name = String::from("a");')
    assert kernel.run('let name = name + "b"; &name').text == '"ab"'
    kernel.fail('let name = name + "c"; assert!(false);', "lost: name")


def test_closures_iterators_and_borrows_last_for_their_own_cell(kernel):
    kernel.run('let text = "kept";')
    cell = "let twice = |n: i32| n * 2;\nlet mut doubles = (1..4).map(twice);\nlet list = vec![doubles.next().unwrap()];\nlet first = &list[0];\n*first"
    assert kernel.run(cell).text == "2"
    assert kernel.run("(&list, text)").text == '([2], "kept")'
    kernel.fail("twice(1)", "one cell only")


@pytest.mark.parametrize(
    ("code", "fix"),
    [
        ("canvas(1, 1).clearColor(0, 0, 0, 1);", "`clear_color`"),
        ("canvas(1, 1).DEPTH_TEST;", "write `DEPTH_TEST`"),
        ("Mat4::from_rotation_y(angle);", "as f32"),
        ("1;\ncanvas(1, (1)", "this `(` is never closed\n --> this cell, line 2"),
        ("moved.len()", "pass `&moved`"),
        ("void main() { gl_FragColor = vec4(1.0); }", "%%shader"),
    ],
)
def test_a_newcomers_slips_come_with_their_fixes(kernel, code, fix):
    kernel.run("let angle = 0.5; let moved = vec![1];")
    kernel.run("drop(moved);")
    kernel.fail(code, fix)


@pytest.mark.parametrize(
    ("old", "value", "new"),
    [
        ("struct Pair(u8);", "Pair(1)", "struct Pair(u8, String);"),
        ("struct Pair(i32);", "Pair(1)", "struct Pair(f32);"),
        ("struct Pair(u8);", "vec![Pair(1)]", "struct Pair(u64);"),
        ("struct Pair(Box<Side>); enum Side { L, R }", "Pair(Box::new(Side::L))", "enum Side { R, L }"),
        ("const N: usize = 1; struct Pair(Vec<[u8; N]>);", "Pair(vec![[1]])", "const N: usize = 9;"),
    ],
)
def test_a_variable_whose_type_has_changed_is_dropped_and_not_misread(kernel, old, value, new):
    kernel.run(f"{old} let pair = {value}; let other = 7;")
    result = kernel.run(f"{new} other")
    assert result.text == "7" and "`pair` was lost" in result.stream("stderr")
    assert "moved" not in kernel.fail("&pair", "cannot find value", "its type was defined anew").error


def test_a_variable_outlasts_changes_that_leave_its_type_alone(kernel):
    kernel.run("struct Point { x: i32 }\nstruct Apart(u8);\nlet point = Point { x: 3 };")
    result = kernel.run(
        "#[derive(Debug)]\nstruct Point {\n    /// Across.\n    x: i32,\n}\nimpl Point { fn zero() {} }\nstruct Apart(i8);\n&point"
    )
    assert (result.text, result.stream("stderr")) == ("Point { x: 3 }", "")


def test_many_variables_outlast_the_cells_that_never_name_them(kernel):
    kernel.run("struct Tag(i32); let tag = Tag(1); let mut brightness = vec![1]; let r#type = 2;")
    kernel.run("".join(f'let word{n} = String::from("{n}");' for n in range(20)))
    kernel.fail("let word3 = 0; brightness.push(2); assert!(false);", "assertion failed")
    assert kernel.run('println!("{word7}"); drop(word8);').stream() == "7\n"
    kernel.fail("brightnes.len()", "similar name exists: `brightness`")
    kernel.fail("word8.len()", "pass `&word8`")
    assert kernel.run("(&word3, &word19, &brightness, tag.0, r#type)").text == '("3", "19", [1, 2], 1, 2)'
    assert "`tag` was lost" in kernel.run("struct Tag(f32); 1").stream("stderr")


def test_many_functions_are_there_when_needed_and_checked_when_affected(kernel):
    kernel.run("fn step0() -> i32 { 0 }")
    kernel.run("".join(f"/// 段 {n}\nfn step{n}() -> i32 {{ step{n - 1}() + 1 }}\n" for n in range(1, 60)))
    kernel.run("struct Gauge(i32);\nimpl Gauge { fn read(&self) -> i32 { step30() } }")
    kernel.run("fn gauge() -> Gauge { Gauge(0) }\nfn lonely() {\n    assert!(step1() == 0);\n}")
    assert kernel.run("(step3(), gauge().read())").text == "(3, 30)"
    kernel.fail("lonely();", "at line 3 of cell [", "]: assert!(step1() == 0);")
    kernel.fail("lonly();", "similar name exists: `lonely`")
    kernel.fail("fn brand_new() -> i32 { 0.5 }", "mismatched types")
    kernel.fail("fn step58() -> f32 { 0.5 }", "cannot add")
    kernel.fail("struct Gauge(f32);", "mismatched types")
    assert kernel.run("step59()").text == "59"


def test_each_edit_of_a_cell_is_what_runs(kernel):
    cell = "let tweak = {}; // change me\nlet twice = [tweak; 2];\nassert!(twice[0] as f64 != 13.0);\ntwice"
    for value in ("1", "2", "3", "3", "4.5", "5.5", "6_u8", "7_u8"):
        shown = value.removesuffix("_u8")
        assert kernel.run(cell.format(value)).text == f"[{shown}, {shown}]"
    kernel.fail(cell.format("13_u8"), "at line 3: assert!")
    kernel.fail(cell.format("8_u8 + nothing"), "this cell, line 1", "`nothing`")
    kernel.fail(cell.format("256_u8 / 0"), "this cell, line 1")
    assert kernel.run("tweak").text == "7"
    assert [kernel.run(cell.format(value)).text for value in ("8_u8", "9_u8")] == ["[8, 8]", "[9, 9]"]


def test_a_cell_is_built_by_a_rustc_that_was_already_loaded(kernel, eventually):
    def loaded():
        return [helper for helper in kernel.process.children() if helper.name() == "rustc"]

    kernel.run("let stored = 1;")
    (rustc,) = eventually(loaded)
    kernel.run("let stored = 2;")
    assert not rustc.is_running() and eventually(loaded)


def test_a_cell_that_is_run_again_includes_a_files_new_text(kernel, folder):
    for text in "abcd":
        (folder / "word.txt").write_text(text)
        assert kernel.run(f'let word = include_str!("{folder}/word.txt");\nword').text == f'"{text}"'


def test_including_a_file_beside_the_notebook_gives_a_mend_that_works(kernel, folder):
    (folder / "tint.glsl").write_text("red")
    fix = 'std::fs::read_to_string("tint.glsl")?'
    kernel.fail('include_str!("tint.glsl")', "couldn't read `tint.glsl`", fix)
    assert kernel.run(fix).text == '"red"'


def test_a_long_animation_reports_its_progress(kernel):
    result = kernel.run("animate(6, |_| { std::thread::sleep(std::time::Duration::from_millis(600)); canvas(2, 2) })")
    assert result.picture.n_frames == 6 and result.stream("stderr") == ""
    shown, *updates = (output["content"] for output in result.outputs[:-1])
    assert shown["data"]["text/plain"].endswith(" of 6") and updates[-1]["data"] == {"text/plain": ""}
    assert all(update["transient"] == shown["transient"] for update in updates)


def test_a_last_expression_that_moves_or_may_fail_still_shows_its_picture(kernel):
    kernel.run(":clear")
    assert kernel.run("try_canvas(2, 3)?").picture.size == (2, 3)
    assert kernel.run(HELPERS + 'let rgb = String::from("1, 0"); solid(&(rgb + ", 0"))').picture.size == (8, 8)
    assert kernel.run('let text = String::from("a"); text + "b"').text == '"ab"'


def test_a_caught_panic_is_no_failure(kernel):
    result = kernel.run('std::thread::spawn(|| panic!("elsewhere")).join().is_err()')
    assert result.text == "true" and "elsewhere" in result.stream("stderr")


def test_a_panic_in_an_earlier_function_gives_its_cell_and_the_call(kernel):
    count = kernel.run("fn halve(n: i32) -> i32 {\n    assert!(n % 2 == 0);\n    n / 2\n}").reply["execution_count"]
    kernel.fail("halve(2);\nhalve(3)", f"at line 2 of cell [{count}]: assert!(n % 2 == 0);", "called from line 2")


def test_notes_are_in_the_text_and_in_the_html(kernel):
    data = kernel.run('shade(&canvas(8, 8), "", "color = vec4(1); discard;")').data[-1]
    assert "discard" in data["text/plain"] and "discard" in data["text/html"] and "image/png" in data
    assert set(kernel.run('solid("1, 0, 0")').data[-1]) == {"text/plain", "image/png"}


def test_completion_and_docs_know_the_library(kernel):
    kernel.run("let gl = canvas(1, 1);")
    assert {"depth_func(func)", "depth_image()"} <= set(kernel.complete("gl.depth_")["matches"])
    for code in ("gl.depth_func", "gl.depth_func(", "gl.viewport(0, 0"):
        assert "It starts as" in kernel.inspect(code), code


def test_a_dependency_leaves_canvases_whole(kernel, folder):
    (folder / "mine/src").mkdir(parents=True)
    (folder / "mine/Cargo.toml").write_text('package = { name = "mine", version = "1.0.0", edition = "2024" }')
    (folder / "mine/src/lib.rs").write_text("pub const N: i32 = 1;")
    kernel.run('let old = solid("1, 0, 0");')
    result = kernel.run(
        ':dep serde = { version = "1", features = ["derive"] }\n:dep mine = { path = "mine" }\n#[derive(serde::Serialize)] struct S;\nmine::N'
    )
    assert result.text == "1" and "Compiling serde" in result.stream("stderr")
    (folder / "mine/src/lib.rs").write_text("pub const N: i32 = 2;")
    assert kernel.run("(mine::N, old.pixel(0, 0))").text == "(2, [255, 0, 0, 255])"
    kernel.fail(':dep nothing = { path = "mine/src" }', "there is no mine/src/Cargo.toml")
    assert "there is no" not in kernel.fail(':dep other = { path = "mine" }', "`other`").error


def test_a_dependency_builds_after_the_cache_command(kernel):
    assert kernel.run(':cache 10\n:dep itoa = "1"\nitoa::Buffer::new().format(5).len()').text == "1"
    kernel.run(":cache 0")


def test_a_build_sees_what_build_env_sets(kernel):
    for word in ("one", "two"):
        assert kernel.run(f':build_env WORD={word}\nenv!("WORD")').text == f'"{word}"'


def test_a_cell_can_await_and_keeps_earlier_variables(kernel):
    kernel.run(":clear")
    kernel.run("struct Count(i32); let count = Count(1);")
    assert kernel.run("async fn two() -> i32 { 2 }\nlet sum = two().await + count.0;\nsum").text == "3"
    kernel.fail("assert!(two().await == sum);", "at line 1")
    assert kernel.run("(count.0, sum)").text == "(1, 3)"
    kernel.run(":clear")
    kernel.run(HELPERS)


def test_cells_can_be_optimised_and_cleared(kernel):
    kernel.run('let gl = solid("1, 0, 0");')
    assert kernel.run(
        ":opt 2\n(0..4_000_000_000_u64).fold(gl.width() as u64, |sum, n| sum.wrapping_add(n))"
    ).text.endswith("7999999998000000008")
    kernel.run(":opt 0\n:clear")
    kernel.fail("gl", "cannot find value")
    assert kernel.run(HELPERS + "canvas(1, 2)").picture.size == (1, 2)
