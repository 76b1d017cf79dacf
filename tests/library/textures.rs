use crate::support::*;

fn sampled(sampler: &str, expression: &str, image: &Texture) -> Canvas {
    let gl = prepared(4, &format!("uniform highp {sampler} image;"), &format!("color = vec4({expression});"));
    gl.uniform("image", image);
    cover(&gl).clone()
}

fn at(image: &Texture, u: f64, v: f64) -> [u8; 4] {
    sampled("sampler2D", &format!("texture(image, vec2({u:?}, {v:?}))"), image).pixel(0, 0)
}

#[test]
fn rgb_rows_of_any_width_are_packed_tightly_and_start_at_v_0() {
    let wide = texture(3, 1, [255, 0, 0, 0, 255, 0, 0, 0, 255]).filter(NEAREST, NEAREST);
    assert_eq!([0.1, 0.5, 0.9].map(|u| at(&wide, u, 0.5)), [RED, GREEN, BLUE]);
    let tall = texture(1, 2, [255, 0, 0, 0, 0, 255]).filter(NEAREST, NEAREST);
    assert_eq!([0.25, 0.75].map(|v| at(&tall, 0.5, v)), [RED, BLUE]);
    assert_eq!(at(&tall.flip_y(), 0.5, 0.25), BLUE);
}

#[test]
fn filters_and_wrapping_follow_their_rules() {
    let image = texture(2, 1, [RED, BLUE]);
    sampled("sampler2D", "texture(image, vec2(0.5))", &image).assert_pixel(0, 0, [128, 0, 128, 255]);
    image.filter(NEAREST, NEAREST);
    for (wrap, expected) in
        [(REPEAT, [RED, BLUE]), (CLAMP_TO_EDGE, [BLUE, BLUE]), (MIRRORED_REPEAT, [BLUE, RED])]
    {
        assert_eq!([1.25, 1.75].map(|u| at(&image.wrap(wrap, wrap), u, 0.5)), expected, "{wrap}");
    }
}

#[test]
fn a_mipmap_filter_reads_black_until_there_are_mipmaps() {
    let image = texture(2, 2, [RED, BLUE, BLUE, RED]).filter(NEAREST_MIPMAP_NEAREST, NEAREST);
    let smallest = || sampled("sampler2D", "textureLod(image, vec2(0.1), 1.0)", &image);
    assert_eq!(smallest().pixel(0, 0), BLACK);
    image.generate_mipmap();
    smallest().assert_pixel(0, 0, [128, 0, 128, 255]);
}

#[test]
fn a_draw_keeps_the_sampler_state_that_it_was_made_with() {
    let image = texture(2, 1, [RED, BLUE]).filter(NEAREST, NEAREST);
    let gl = sampled("sampler2D", "texture(image, vec2(0.49))", &image);
    image.filter(LINEAR, LINEAR);
    assert_eq!(gl.pixel(0, 0), RED);
}

#[test]
fn floats_and_integers_are_kept_as_they_are() {
    assert_eq!(
        sampled("sampler2D", "texture(image, uv) == vec4(-2.5, 1000, 0, 1)", &texture(1, 1, [-2.5, 1000.0]))
            .pixel(0, 0),
        WHITE
    );
    let gl = canvas(1, 1);
    assert_eq!(
        sampled("isampler2D", "texture(image, uv).r == -70000", &gl.integer_texture(1, 1, [-70_000]))
            .pixel(0, 0),
        WHITE
    );
    assert_eq!(
        sampled("usampler2D", "texture(image, uv).r == 200u", &gl.integer_texture(1, 1, [200_u8]))
            .pixel(0, 0),
        WHITE
    );
}

#[test]
fn cubes_volumes_and_arrays_keep_their_order() {
    let (gl, faces) = (canvas(1, 1), [0, 1, 2, 3, 4, 5].map(|face| [face * 50, 0, 0, 255]));
    for (face, direction) in
        ["1, 0, 0", "-1, 0, 0", "0, 1, 0", "0, -1, 0", "0, 0, 1", "0, 0, -1"].into_iter().enumerate()
    {
        let cube = gl.cube_texture(1, faces).filter(NEAREST, NEAREST);
        assert_eq!(
            sampled("samplerCube", &format!("texture(image, vec3({direction}))"), &cube).pixel(0, 0),
            faces[face]
        );
    }
    sampled("sampler3D", "texture(image, vec3(0.5))", &gl.texture_3d(1, 1, 2, [RED, BLUE])).assert_pixel(
        0,
        0,
        [128, 0, 128, 255],
    );
    assert_eq!(
        sampled(
            "sampler2DArray",
            "texture(image, vec3(0.5, 0.5, 1))",
            &gl.texture_array(1, 1, 2, [RED, BLUE])
        )
        .pixel(0, 0),
        BLUE
    );
}

#[test]
fn wrong_data_and_a_wrong_sampler_are_refused() {
    assert_refuses(|| texture(2, 2, [0; 15]), &["2×2", "16", "15"]);
    assert_refuses(|| texture(1, 1, [0, 0, 256]), &["256", "0 to 255"]);
    assert_refuses(
        || sampled("samplerCube", "texture(image, vec3(1))", &texture(1, 1, RED)),
        &["samplerCube", "sampler2D"],
    );
}
