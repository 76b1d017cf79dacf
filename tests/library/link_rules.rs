use crate::support::*;

fn link(
    version: &str,
    [vertex, in_main]: [&str; 2],
    [fragment, reads]: [&str; 2],
) -> Result<Program, shaderbook::Error> {
    let (output, declared) =
        if version.is_empty() { ("gl_FragColor", "") } else { ("color", "out vec4 color;") };
    canvas(1, 1).try_program(
        format!("{version}\n{vertex}\nvoid main() {{ gl_Position = vec4(0); {in_main} }}"),
        format!("{version}\nprecision mediump float; {fragment}\n{declared} void main() {{ {output} = vec4({reads}); }}"),
    )
}

const ES3: &str = "#version 300 es";

#[test]
fn a_misspelt_varying_quotes_both_shaders() {
    let error = link(ES3, ["out vec4 v_color;", "v_color = vec4(1);"], ["in vec4 v_colour;", "v_colour"])
        .unwrap_err();
    assert_says(
        error,
        &["out vec4 v_color;", "in vec4 v_colour;", "vertex shader, line 2", "fragment shader, line 2"],
    );
}

#[test]
fn a_varying_must_exist_only_if_it_is_read_and_must_match() {
    assert!(link(ES3, ["", ""], ["in vec4 idle;", "1"]).is_ok());
    assert!(link(ES3, ["out vec4 v;", ""], ["in vec4 v;", "v"]).is_ok());
    assert_says(link(ES3, ["out vec3 v;", ""], ["in vec4 v;", "v"]).unwrap_err(), &["vec3", "vec4"]);
    assert_says(link(ES3, ["flat out vec4 v;", ""], ["in vec4 v;", "v"]).unwrap_err(), &["flat"]);
    assert_says(
        link("", ["invariant varying vec4 v;", ""], ["varying vec4 v;", "v"]).unwrap_err(),
        &["invariant"],
    );
}

#[test]
fn a_shared_uniform_has_one_type_and_one_precision() {
    let uses = "gl_Position.x = float(t);";
    assert_says(
        link(ES3, ["uniform float t;", uses], ["uniform float t;", "t"]).unwrap_err(),
        &["highp float", "mediump float"],
    );
    assert_says(
        link(ES3, ["uniform int t;", uses], ["uniform highp float t;", "t"]).unwrap_err(),
        &["int", "float"],
    );
    assert!(link(ES3, ["uniform float t;", uses], ["uniform highp float t;", "t"]).is_ok());
}

#[test]
fn the_stages_share_a_version() {
    assert_says(
        canvas(1, 1).try_program(COVER, "void main() { gl_FragColor = vec4(1); }").unwrap_err(),
        &["3.00", "1.00"],
    );
}
