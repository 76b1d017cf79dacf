use crate::support::*;

fn error_of(fragment: impl AsRef<str>) -> String {
    canvas(1, 1).try_program(COVER, fragment.as_ref()).unwrap_err().to_string()
}

const MIXED: &str = "#version 300 es\nprecision highp float;\nvoid main() {\n    float radius = 1;\n}";

#[test]
fn an_error_gives_the_place_the_line_and_the_mend() {
    let expected = "error: cannot convert from 'const int' to 'highp float'
 --> fragment shader, line 4
4 |     float radius = 1;
  |     ^^^^^^^^^^^^^^^^^
  = help: GLSL ES has no implicit conversions: write 1.0";
    assert_eq!(error_of(MIXED), expected);
    assert_eq!(error_of(MIXED.replace('\n', "\r\n")), expected);
    assert_eq!(error_of(MIXED.replace("void main() {", "void main() { // 半径は１です")), expected);
    assert_eq!(error_of(format!("\n{MIXED}")), expected.replace('4', "5"));
}

#[test]
fn a_byte_order_mark_and_both_dialects_compile() {
    let gl = canvas(1, 1);
    gl.program(format!("\u{feff}{COVER}"), format!("\u{feff}\n  {}", painted()));
    gl.use_program(&gl.program(
        "attribute vec2 p; varying vec4 v; void main() { gl_Position = vec4(p, 0, 1); v = vec4(1); }",
        "precision mediump float; varying vec4 v; void main() { gl_FragColor = v; }",
    ));
    gl.attribute("p", 2, [-1, -1, 3, -1, -1, 3]);
    assert_eq!(cover(&gl).pixel(0, 0), WHITE);
}

#[test]
fn a_stray_character_is_named_with_its_place() {
    assert_says(error_of(fragment("", "color =\u{3000}vec4(1);")), &["U+3000", "full-width space", "line 3"]);
    assert_says(error_of(fragment("", "color = vec4(“1”);")), &["LEFT DOUBLE QUOTATION MARK", "line 3"]);
    assert_says(error_of(fragment("", "color = vec4(1)；")), &["type `;`"]);
}

#[test]
fn what_a_browser_refuses_is_refused_with_its_mend() {
    assert_says(error_of(fragment("", "gl_FragColor = vec4(1);")), &["gl_FragColor", "out vec4"]);
    assert_says(
        error_of(fragment("uniform sampler2D s;", "color = texture2D(s, vec2(0));")),
        &["texture2D", "called `texture`"],
    );
    assert_says(
        error_of(format!("\n\n{}", painted().replace("300 es", "330"))),
        &["#version 330", "line 3", "#version 300 es"],
    );
    assert_says(
        error_of("#version 300 es\nout vec4 color;\nvoid main() { color = vec4(1); }"),
        &["line 2", "precision highp float;"],
    );
    assert_says(error_of(format!("// title\n{}", painted())), &["must come first"]);
    assert_says(
        error_of(fragment("", "float a = 1.0\n color = vec4(a);")),
        &["line 3", "`;` may be missing"],
    );
    assert_says(
        error_of(fragment("uniform float level;", "color = vec4(levle);")),
        &["did you mean `level`"],
    );
    assert_says(error_of("\n"), &["fragment shader is empty"]);
}

#[test]
fn swapped_shaders_are_pointed_out() {
    assert_says(canvas(1, 1).try_program(painted(), COVER).unwrap_err(), &["swapped"]);
}

#[test]
fn damaged_shaders_give_an_error_or_a_program_and_never_a_panic() {
    let whole = fragment(
        "struct S { vec2 a[2]; }; uniform S s[2];\n#define TWICE(x) (x + x)\nuniform B { mat2 m; } b; /* 注 */ in vec2 uv;",
        "for (int i = 0; i < 3; i++) { if (uv.x > 2.0) discard; color += vec4(TWICE(s[1].a[0]), b.m[0]); } // end\n",
    );
    let pieces: Vec<&str> = whole
        .split_inclusive([' ', '(', ';', '\n'])
        .chain(["\\\n", "é", "#line 900\n", "/*", "\r", "}", "\t", "#"])
        .collect();
    let (gl, mut compiled) = (canvas(2, 2), 0);
    for seed in 0..1500 {
        let (mut random, mut text) = (fastrand::Rng::with_seed(seed), pieces[..pieces.len() - 8].to_vec());
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..text.len());
            text.splice(
                at..at + random.usize(..2),
                random.bool().then(|| pieces[random.usize(..pieces.len())]),
            );
        }
        match gl.try_program(COVER, text.concat()) {
            Ok(_) => compiled += 1,
            Err(error) => assert!(!error.to_string().contains("valid in WebGL"), "seed {seed}: {error}"),
        }
    }
    assert!(compiled > 10);
}
