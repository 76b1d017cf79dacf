use crate::support::*;

#[test]
fn a_framebuffer_is_drawn_into_read_from_and_sampled() {
    let gl = canvas(8, 8);
    let target = gl.framebuffer(4, 4);
    gl.bind_framebuffer(&target);
    // The viewport stays 8×8, so the target sees the lower left quarter.
    gl.use_program(&gl.program(COVER, fragment("in vec2 uv;", "color = vec4(uv, 0, 1);")));
    cover(&gl).assert_pixel(3, 0, [112, 16, 0, 255]);
    gl.bind_framebuffer(None);
    assert_eq!(gl.pixel(0, 0), CLEAR);
    gl.use_program(
        &gl.program(COVER, fragment("in vec2 uv; uniform sampler2D image;", "color = texture(image, uv);")),
    );
    gl.uniform("image", target.texture().filter(NEAREST, NEAREST));
    cover(&gl).assert_pixel(7, 0, [112, 16, 0, 255]);
}

#[test]
fn several_outputs_go_to_their_own_buffers_unclamped() {
    let gl = canvas(1, 1);
    let target = gl.framebuffer_with(1, 1, &[RGBA32F, RGBA16F, RGBA8]);
    gl.bind_framebuffer(&target);
    let three = "#version 300 es\nlayout(location = 0) out highp vec4 all[3]; void main() { all[0] = vec4(-7.5); all[1] = vec4(40); all[2] = vec4(3); }";
    gl.use_program(&gl.program(COVER, three));
    assert_eq!(cover(&gl).float_pixel(0, 0), [-7.5; 4]);
    gl.bind_framebuffer(None);
    gl.use_program(&gl.program(
        COVER,
        fragment(
            "uniform highp sampler2D a, b;",
            "color = vec4(texture(a, vec2(0)).r == 40.0, texture(b, vec2(0)).r == 1.0, 1, 1);",
        ),
    ));
    gl.uniform("a", target.texture_at(1));
    gl.uniform("b", target.texture_at(2));
    assert_eq!(cover(&gl).pixel(0, 0), WHITE);
}

#[test]
fn a_depth_target_is_sampled_and_compared() {
    let gl = canvas(2, 2);
    let target = gl.framebuffer_with(2, 2, &[]);
    gl.bind_framebuffer(&target);
    gl.enable(DEPTH_TEST);
    paint(&gl, RED, -0.2);
    gl.disable(DEPTH_TEST);
    gl.bind_framebuffer(None);
    gl.use_program(&gl.program(
        COVER,
        fragment("uniform highp sampler2D depths;", "color = vec4(texture(depths, vec2(0.5)).r, 0, 0, 1);"),
    ));
    gl.uniform("depths", target.depth_texture());
    cover(&gl).assert_pixel(0, 0, [102, 0, 0, 255]);
    let lit = "color = vec4(texture(depths, vec3(0.5, 0.5, 0.3)), texture(depths, vec3(0.5)), 0, 1);";
    gl.use_program(&gl.program(COVER, fragment("uniform highp sampler2DShadow depths;", lit)));
    gl.uniform("depths", target.depth_texture().compare(LEQUAL));
    assert_eq!(cover(&gl).pixel(0, 0), RED);
}

#[test]
fn ping_pong_goes_on_past_any_snapshot() {
    let gl = prepared(4, "uniform highp sampler2D last;", "color = texture(last, uv) + 1.0;");
    let targets = [(); 2].map(|()| gl.framebuffer_with(4, 4, &[RGBA32F]));
    for frame in 0..300 {
        gl.bind_framebuffer(&targets[frame % 2]);
        gl.uniform("last", targets[1 - frame % 2].texture());
        cover(&gl);
    }
    assert_eq!(gl.float_pixel(1, 1), [300.0; 4]);
}

#[test]
fn drawing_into_the_sampled_texture_is_refused() {
    let gl = prepared(4, "uniform sampler2D last;", "color = texture(last, uv);");
    let target = gl.framebuffer(4, 4);
    gl.bind_framebuffer(&target);
    gl.uniform("last", target.texture());
    assert_refuses(|| cover(&gl).width(), &["`last`", "same texture"]);
}
