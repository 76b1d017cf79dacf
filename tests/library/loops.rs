use crate::support::*;

/// The picture must be right, or else refused with the renderer's limit.
#[track_caller]
fn assert_whole_or_refused(gl: &Canvas) {
    match (cover(gl).try_png(), gl.renderer().loop_limit) {
        (Err(error), Some(limit)) => assert_says(error, &["loop limit", &limit.to_string()]),
        (result, _) => assert_eq!(decoded(&result.unwrap())[(0, 0)].0, WHITE),
    }
}

#[test]
fn a_long_loop_is_never_cut_short_in_silence() {
    for body in [
        "for (int i = 0; i < 100000; i++) sum += one;",
        "for (int i = 0; i < 1000; i++) for (int j = 0; j < 100; j++) sum += one;",
        "for (int i = 0; i < 50000; i++) sum += one; for (int i = 0; i < 50000; i++) sum += one;",
        "for (float i = 50000.0; i > 0.0; i -= 0.5) sum += one;",
        "while (sum < 100000.0) sum += one;",
        "do { sum += one; } while (sum < 100000.0);",
        "for (;;) { sum += one; if (sum >= 100000.0) break; }",
        "for (;;) { sum += one; if (sum >= 100000.0) { color = vec4(1); return; } }",
        "for (int i = 0; i < 100000; i++) sum += one; if (sum < 100000.0) discard;",
    ] {
        let gl = prepared(
            2,
            "uniform float one;",
            &format!("float sum = 0.0; {body} color = vec4(sum == 100000.0);"),
        );
        gl.uniform("one", 1);
        assert_whole_or_refused(&gl);
    }
}

#[test]
fn a_vertex_shader_is_checked_too() {
    let gl = canvas(2, 2);
    let vertex = COVER.replace(
        "uv = ",
        "float sum = 0.0; while (sum < 100000.0) sum += z + 1.0;\n uv = float(sum == 100000.0) * ",
    );
    gl.use_program(&gl.program(vertex, fragment("", "color = vec4(1);")));
    assert_whole_or_refused(&gl);
}

/// On a renderer with no loop limit it meets the time limit, and the renderer then stays busy.
fn assert_endless_loop_is_an_error(endless: &str) {
    isolated(&[("SHADERBOOK_TIME_LIMIT", "1")], || {
        let (gl, loop_limit) = (filled(2, GREEN), canvas(1, 1).renderer().loop_limit);
        gl.use_program(&gl.program(COVER, fragment("", endless)));
        let error = cover(&gl).try_png().map(drop).unwrap_err();
        if let Some(limit) = loop_limit {
            assert_says(error, &["loop limit", &limit.to_string()]);
            assert_eq!(gl.pixel(0, 0), GREEN);
        } else {
            assert_says(error, &["time limit of 1 s"]);
            assert_says(gl.try_png().unwrap_err(), &["still busy"]);
        }
    });
}

#[test]
fn an_endless_while_is_an_error() {
    assert_endless_loop_is_an_error("while (true) { color.r += 1.0; }");
}

#[test]
fn an_endless_loop_with_no_effect_is_an_error() {
    assert_endless_loop_is_an_error("for (;;) {}");
}

#[test]
fn an_endless_do_is_an_error() {
    assert_endless_loop_is_an_error("do {} while (true);");
}

#[test]
fn a_counter_that_is_held_back_is_an_error() {
    assert_endless_loop_is_an_error("for (int i = 0; i < 9; i++) { i--; }");
}

#[test]
fn a_counter_that_cannot_pass_its_bound_is_an_error() {
    assert_endless_loop_is_an_error("for (uint i = 9u; i >= 0u; i--) {}");
}

#[test]
fn the_loop_limit_is_true_to_the_renderer() {
    let gl = prepared(
        1,
        "uniform int n;",
        "int turns = 0; while (turns < n) turns += 1 + turns / n; color = vec4(turns == n);",
    );
    let draws = |turns: u32| {
        gl.uniform("n", turns);
        cover(&gl).try_png().is_ok() && gl.pixel(0, 0) == WHITE
    };
    let limit = gl.renderer().loop_limit;
    assert!(draws(limit.unwrap_or(1_000_000) - 10));
    assert_eq!(draws(limit.unwrap_or(1_000_000) + 10), limit.is_none());
}

#[test]
fn the_check_leaves_alpha_to_coverage_its_say_over_depth() {
    let gl = antialiased_canvas(2, 2);
    gl.enable(DEPTH_TEST);
    gl.use_program(
        &gl.program(COVER, fragment("uniform int n;", "for (int i = 0; i < n; i++) color.a += 1.0;")),
    );
    gl.enable(SAMPLE_ALPHA_TO_COVERAGE);
    assert_eq!(cover(&gl).depth(0, 0), 1.0);
    gl.disable(SAMPLE_ALPHA_TO_COVERAGE);
    assert_eq!(cover(&gl).depth(0, 0), 0.5);
}

#[test]
fn a_loop_within_the_limit_is_left_alone() {
    let gl = prepared(
        2,
        "uniform float one;",
        "float sum = 0.0; while (sum < 60000.0) sum += one; color = vec4(sum == 60000.0);",
    );
    gl.uniform("one", 1);
    assert_eq!(cover(&gl).pixel(0, 0), WHITE);
}

#[test]
fn a_loop_with_a_very_large_body_makes_every_turn() {
    let body = format!(
        "float sum = 0.0; for (int i = 0; i < turns; i++) {{ {} }} color = vec4(sum == 4500.0);",
        "sum += one; ".repeat(1500)
    );
    let gl = prepared(2, "uniform float one; uniform int turns;", &body);
    gl.uniform("one", 1);
    gl.uniform("turns", 3);
    assert_eq!(cover(&gl).pixel(0, 0), WHITE);
}
