use crate::support::*;

#[test]
fn locals_varyings_and_uniforms_of_any_type_are_read_unclamped() {
    let gl = prepared(
        4,
        "uniform mat2 turn; uniform int unused;",
        "float far = -250.5; ivec2 cell = ivec2(-100000, 7); color = vec4(1);",
    );
    gl.uniform("turn", [1, 2, 3, 4]);
    gl.uniform("unused", 9);
    cover(&gl);
    let cases: [(&str, &str, &[f64]); 8] = [
        ("far", "float", &[-250.5]),
        ("uv", "vec2", &[0.375, 0.625]),
        ("turn", "mat2", &[1.0, 2.0, 3.0, 4.0]),
        ("cell", "ivec2", &[-100_000.0, 7.0]),
        ("unused", "int", &[9.0]),
        ("4000000001u", "uint", &[4_000_000_001.0]),
        ("lessThan(uv, vec2(0.5))", "bvec2", &[1.0, 0.0]),
        ("gl_FragCoord.xy", "vec2", &[1.5, 2.5]),
    ];
    for (expression, ty, values) in cases {
        let probe = gl.probe(1, 2, expression);
        assert_eq!((&*probe.type_name, &*probe.values), (ty, values), "{expression}");
    }
    assert_eq!(gl.pixel(1, 2), WHITE);
}

#[test]
fn a_probe_is_taken_where_main_ended() {
    let gl = prepared(
        4,
        "",
        "float v = 1.0; color = vec4(1); if (uv.x < 0.25) return; v = 2.0; if (uv.x < 0.5) discard; float late = 5.0; v = 3.0;",
    );
    cover(&gl);
    assert_eq!(
        [0, 1, 2].map(|x| gl.probe(x, 0, "v")).map(|probe| (probe.values[0], probe.discarded)),
        [(1.0, false), (2.0, true), (3.0, false)]
    );
    assert_says(gl.probe(1, 0, "v"), &["v = 2.0", "discarded"]);
    assert_eq!([gl.probe(0, 0, "late").values, gl.probe(3, 0, "late").values], [vec![], vec![5.0]]);
}

#[test]
fn a_probe_follows_the_fragment_that_is_seen() {
    let gl = canvas(4, 4);
    gl.enable(DEPTH_TEST);
    paint(&gl, RED, -0.5);
    paint(&gl, BLUE, 0.5);
    assert_eq!((gl.probe(0, 0, "paint").values, gl.probe(0, 0, "paint").draw), (vec![1.0, 0.0, 0.0, 1.0], 1));
}

#[test]
fn a_wrong_expression_or_an_empty_pixel_is_an_error() {
    let gl = prepared(4, "", "float radius = 1.0; color = vec4(radius);");
    gl.viewport(0, 0, 2, 2);
    assert_says(
        cover(&gl).try_probe(0, 0, "raduis").unwrap_err(),
        &["the probed expression", "did you mean `radius`"],
    );
    assert_says(gl.try_probe(3, 3, "radius").unwrap_err(), &["no draw covers pixel (3, 3)"]);
}

#[test]
fn the_picture_of_an_expression_has_its_range() {
    let gl = prepared(8, "", "float far = gl_FragCoord.x * 10.0; color = vec4(1);");
    let picture = cover(&gl).probe_image("far");
    assert_eq!(picture.range, Some([5.0, 75.0]));
    let brightness = |x| picture.pixel(x, 0).iter().map(|channel| u32::from(*channel)).sum::<u32>();
    assert!((0..7).all(|x| brightness(x) < brightness(x + 1)));
}
