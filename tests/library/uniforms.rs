use crate::support::*;

#[test]
fn every_type_arrives_whole() {
    let vectors =
        ["float", "int", "uint"].into_iter().zip(["vec", "ivec", "uvec"]).flat_map(|(scalar, vector)| {
            [(scalar.to_string(), 1)]
                .into_iter()
                .chain((2..=4).map(move |size| (format!("{vector}{size}"), size)))
        });
    let matrices =
        (2..=4).flat_map(|columns| (2..=4).map(move |rows| (format!("mat{columns}x{rows}"), columns * rows)));
    for (ty, count) in vectors.chain(matrices) {
        let values: Vec<i32> = (1..=count).collect();
        let literal = format!("{ty}({})", values.iter().map(i32::to_string).collect::<Vec<_>>().join(", "));
        for declaration in [
            "uniform TYPE u;",
            "uniform B { float pad; TYPE u; };",
            "layout(row_major) uniform B { vec3 pad; TYPE u; };",
        ] {
            let gl =
                prepared(1, &declaration.replace("TYPE", &ty), &format!("color = vec4(u == {literal});"));
            gl.uniform("u", &values);
            assert_eq!(cover(&gl).pixel(0, 0), WHITE, "{ty} in {declaration}");
        }
    }
}

#[test]
fn bools_glam_values_and_any_number_type_are_taken() {
    let gl = prepared(
        1,
        "uniform bool on; uniform bvec2 pair; uniform float f; uniform uint big; uniform mat4 m; uniform ivec2 i;",
        "color = vec4(on && pair == bvec2(0, 1) && f == 3.0 && big == 4000000000u && m[3].y == 2.0 && i.y == -7);",
    );
    gl.uniform("on", true);
    gl.uniform("pair", [false, true]);
    gl.uniform("f", 3_usize);
    gl.uniform("big", 4_000_000_000_u32);
    gl.uniform("m", translation([1, 2, 3]));
    gl.uniform("i", ivec2(0, -7));
    assert_eq!(cover(&gl).pixel(0, 0), WHITE);
}

#[test]
fn arrays_structs_and_blocks_are_set_by_name() {
    let gl = prepared(
        1,
        "struct Light { vec3 tint; float powers[2]; }; uniform Light lights[2]; uniform float weights[3];
         uniform Scene { float gain; Light sun; mat3 turns[2]; } scene;",
        "color = vec4(lights[1].tint.g * lights[1].powers[1], weights[0] + weights[2], scene.gain * scene.sun.powers[1], scene.turns[1][2].y);",
    );
    gl.uniform("lights[1].tint", vec3(0.0, 0.5, 0.0));
    gl.uniform("lights[1].powers", [0.0, 0.4]);
    gl.uniform("weights", [0.1, 9.0, 9.0]);
    gl.uniform("weights[2]", 0.3);
    gl.uniform("Scene.gain", 2);
    gl.uniform("scene.sun.powers[1]", 0.3);
    gl.uniform("scene.turns[1]", [0, 0, 0, 0, 0, 0, 0, 1, 0]);
    cover(&gl).assert_pixel(0, 0, [51, 102, 153, 255]);
}

#[test]
fn an_unset_uniform_is_zero_whatever_another_canvas_set() {
    let (first, second) = (canvas(1, 1), canvas(1, 1));
    let program = first.program(COVER, painted());
    first.use_program(&program);
    first.uniform("paint", unit(RED));
    second.use_program(&program);
    assert_eq!([cover(&first).pixel(0, 0), cover(&second).pixel(0, 0)], [RED, CLEAR]);
}

#[test]
fn names_that_are_optimised_away_are_accepted() {
    let gl = canvas(1, 1);
    gl.use_program(&gl.program(
        COVER.replace("uniform float z;", "uniform float z; in vec3 idle;"),
        fragment("uniform vec2 unused[4]; uniform sampler2D unread;", "color = vec4(1);"),
    ));
    gl.uniform("unused[3]", [1, 2]);
    gl.uniform("unread", texture(1, 1, RED));
    gl.attribute("idle", 3, [0.0; 3]);
    assert_eq!(cover(&gl).pixel(0, 0), WHITE);
}

#[test]
fn a_wrong_name_or_type_is_refused_with_the_mend() {
    let gl = prepared(
        1,
        "uniform float u_time; uniform vec4 tint; uniform int n; uniform float list[2];",
        "color = tint * u_time;",
    );
    assert_refuses(|| gl.uniform("u_tiem", 1.0), &["u_tiem", "did you mean `u_time`"]);
    assert_refuses(|| gl.uniform("tint", Vec3::ONE), &["vec4", "vec3"]);
    assert_refuses(|| gl.uniform("tint", [1.0, 1.0, 1.0]), &["vec4", "vec3"]);
    assert_refuses(|| gl.uniform("n", 0.5), &["int", "0.5"]);
    assert_refuses(|| gl.uniform("list[2]", 0.5), &["float[2]"]);
    assert_refuses(|| gl.uniform("tint", texture(1, 1, RED)), &["texture", "sampler2D"]);
    assert_refuses(|| canvas(1, 1).uniform("tint", 1), &["use_program"]);
}
