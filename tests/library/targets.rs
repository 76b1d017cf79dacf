use crate::support::*;

const WHOLE: [i32; 4] = [0, 0, 4, 4];

fn bound(colors: &[ColorFormat]) -> (Canvas, Framebuffer) {
    let gl = canvas(4, 4);
    let target = gl.framebuffer_with(4, 4, colors);
    gl.bind_framebuffer(&target);
    (gl, target)
}

fn sampled(sampler: &str, image: Texture, color: &str) -> Canvas {
    let gl = prepared(4, &format!("uniform highp {sampler} image;"), &format!("color = {color};"));
    gl.uniform("image", image);
    cover(&gl).clone()
}

#[test]
fn srgb_is_decoded_before_filtering_and_encoded_after_blending() {
    let edge = || texture(2, 1, [0, 0, 0, 255, 255, 255]);
    sampled("sampler2D", texture(1, 1, [188, 0, 255]).srgb(), "texture(image, uv)").assert_pixel(
        0,
        0,
        [128, 0, 255, 255],
    );
    sampled("sampler2D", edge().srgb(), "texture(image, vec2(0.5))").assert_pixel(0, 0, [128, 128, 128, 255]);
    let (gl, _) = bound(&[SRGB8_ALPHA8]);
    paint(&gl, WHITE, 0.0);
    gl.enable(BLEND);
    gl.blend_func(SRC_ALPHA, ONE_MINUS_SRC_ALPHA);
    paint(&gl, [0, 0, 0, 128], 0.0);
    gl.assert_pixel(0, 0, [187, 187, 187, 191]);
    assert_says(gl.explain(0, 0), &["encoded as sRGB", "blended", "(187, 187, 187, 191)"]);
    gl.disable(BLEND);
    paint(&gl, [128, 0, 0, 255], 0.0);
    assert_eq!(gl.trace(0, 0).matches, Some(true));
    assert_refuses(|| texture(1, 1, [0.5]).srgb(), &["floats hold linear light"]);
}

#[test]
fn a_target_keeps_the_channels_and_the_range_of_its_format() {
    for (format, expected) in [
        (R8, [1.0, 0.0, 0.0, 1.0]),
        (RG16F, [2.5, -1.0, 0.0, 1.0]),
        (R32F, [2.5, 0.0, 0.0, 1.0]),
        (R11F_G11F_B10F, [2.5, 0.0, 0.5, 1.0]),
    ] {
        let (gl, _) = bound(&[format]);
        gl.use_program(&gl.program(COVER, fragment("", "color = vec4(2.5, -1, 0.5, 0);")));
        assert_eq!(cover(&gl).float_pixel(0, 0), expected, "{format}");
        assert_eq!(gl.explain(0, 0).events[0].stored.value, expected.map(f64::from));
        assert_ne!(gl.trace(0, 0).matches, Some(false));
    }
}

#[test]
fn integers_are_cleared_drawn_read_and_explained() {
    let (gl, target) = bound(&[RG32UI]);
    assert_refuses(|| gl.clear(COLOR), &["RG32UI", "clear_buffer(COLOR, 0"]);
    assert_refuses(|| gl.clear_buffer(COLOR, 0, [-1, 0, 0, 0]), &["cannot hold -1", "0 to 4294967295"]);
    assert_refuses(|| paint(&gl, RED, 0.0), &["`color` is a vec4", "declare it as uvec2"]);
    gl.clear_buffer(COLOR, 0, [u32::MAX, 7, 0, 0]);
    assert_eq!(gl.integer_pixel(0, 0), [u32::MAX.into(), 7, 0, 1]);
    gl.use_program(
        &gl.program(COVER, "#version 300 es\nout highp uvec2 id; void main() { id = uvec2(70000, 3); }"),
    );
    gl.enable(BLEND);
    assert_eq!(cover(&gl).integer_pixel(3, 3), [70_000, 3, 0, 1]);
    assert_says(gl.explain(3, 3), &["is (70000, 3)", "(4294967295, 7)", "never blended", "written"]);
    assert_eq!((gl.notes().causes(), gl.probe(0, 0, "id").values), (vec![], vec![70_000.0, 3.0]));
    sampled("usampler2D", target.texture(), "vec4(texture(image, uv).x == 70000u)").assert_pixel(0, 0, WHITE);
}

#[test]
fn clear_buffer_leaves_the_other_buffers() {
    let (gl, target) = bound(&[RGBA8, RGBA8]);
    gl.clear_buffer(COLOR, 0, [1, 0, 0, 1]);
    gl.clear_buffer(COLOR, 1, [0, 1, 0, 1]);
    gl.clear_buffer(DEPTH, 0, 0.25);
    gl.clear_buffer(STENCIL, 0, 3);
    assert_eq!(
        (gl.pixel(0, 0), target.texture_at(1).pixel(0, 0), gl.depth(0, 0), gl.stencil(0, 0)),
        (RED, GREEN, 0.25, 3)
    );
    assert_says(gl.explain(0, 0), &["of colour buffer 1 only"]);
    assert_refuses(|| gl.clear_buffer(COLOR, 2, [0; 4]), &["no buffer 2", "has 2"]);
    assert_refuses(|| gl.clear_buffer(COLOR, 0, [0; 3]), &["3 numbers", "4 for COLOR"]);
}

#[test]
fn a_depth_format_decides_which_depths_differ() {
    for (format, apart, wins) in
        [(DEPTH_COMPONENT16, 2e-6, RED), (DEPTH24_STENCIL8, 2e-6, GREEN), (DEPTH_COMPONENT32F, 2e-6, GREEN)]
    {
        let gl = canvas(4, 4);
        gl.bind_framebuffer(&framebuffer(4, 4).with_depth(format));
        gl.enable(DEPTH_TEST);
        paint(&gl, RED, -0.6);
        paint(&gl, GREEN, -0.6 - apart);
        assert_eq!(gl.pixel(0, 0), wins, "{format}");
        assert_eq!(gl.explain(0, 0).events[1].tests[0].passed, wins == GREEN);
        assert_eq!(gl.probe(0, 0, "paint").values, unit(wins).map(f64::from));
        gl.assert_depth(0, 0, 0.2);
    }
}

#[test]
fn without_a_stencil_buffer_the_stencil_test_passes() {
    let gl = canvas(4, 4);
    gl.bind_framebuffer(&framebuffer(4, 4).with_depth(DEPTH_COMPONENT32F));
    gl.enable(STENCIL_TEST);
    gl.stencil_func(NEVER, 0, 255);
    paint(&gl, RED, 0.0);
    assert_eq!((gl.pixel(0, 0), gl.explain(0, 0).events[0].tests.len()), (RED, 0));
}

#[test]
fn a_cube_drawn_from_its_views_holds_each_direction() {
    let (gl, eye) = (canvas(16, 16), vec3(0.2, -0.3, 0.1));
    let around = gl.cube_framebuffer(16, &[RGBA32F]);
    assert_refuses(|| gl.bind_framebuffer(&around), &["6 faces", "`face`"]);
    let vertex = "#version 300 es\nuniform mat4 camera; in vec4 position; out vec3 place;
        void main() { place = position.xyz; gl_Position = camera * position; }";
    gl.use_program(&gl.program(vertex, fragment("in vec3 place;", "color = vec4(place, 1);")));
    gl.attribute("position", 3, &cube().positions);
    for (face, camera) in cube_views(eye, 0.1, 9) {
        gl.bind_framebuffer(&around.face(face));
        gl.uniform("camera", camera);
        gl.draw_elements(TRIANGLES, &cube().indices);
    }
    for place in [
        [1.0, 0.3, -0.5],
        [-1.0, 0.2, 0.6],
        [0.4, 1.0, -0.2],
        [0.5, -1.0, 0.3],
        [-0.3, 0.5, 1.0],
        [0.6, 0.1, -1.0],
    ] {
        let seen = format!(
            "vec4(distance(texture(image, vec3{:?}).xyz, vec3{:?}) < 0.02)",
            <(_, _, _)>::from(Vec3::from(place) - eye),
            <(_, _, _)>::from(place)
        );
        let lit = sampled("samplerCube", around.texture(), &seen);
        lit.assert_pixel(0, 0, WHITE);
        assert_says(lit.passes(), &["colour 0 of passes 1, 2, 3, 4, 5, 6"]);
    }
    assert_eq!(around.face("-y").explain(8, 8).events.len(), 1);
}

#[test]
fn a_level_is_drawn_from_the_one_before_but_not_from_itself() {
    let (gl, chain) = (canvas(4, 4), framebuffer(4, 4).with_levels(3));
    gl.bind_framebuffer(&chain);
    paint(&gl, RED, 0.0);
    gl.use_program(
        &gl.program(COVER, fragment("uniform sampler2D image;", "color = texture(image, vec2(0)).brga;")),
    );
    for level in 1..3 {
        gl.bind_framebuffer(&chain.level(level));
        gl.uniform("image", chain.texture().level_range(level - 1, level - 1));
        cover(&gl);
    }
    assert_eq!([0, 1, 2].map(|level| chain.texture().level(level).pixel(0, 0)), [RED, GREEN, BLUE]);
    assert_eq!(chain.level(2).width(), 1);
    chain.texture().level_range(0, 2).filter(NEAREST_MIPMAP_NEAREST, NEAREST);
    assert_refuses(|| cover(&gl).width(), &["feedback loop"]);
    assert_refuses(|| chain.with_levels(2), &["call it first"]);
}

#[test]
fn levels_of_ones_own_are_read_within_their_limits() {
    let plain = |side: usize, color: [u8; 4]| texture(side, side, vec![color; side * side]);
    let chain =
        || plain(4, RED).mipmaps(&[plain(2, GREEN), plain(1, BLUE)]).filter(NEAREST_MIPMAP_NEAREST, NEAREST);
    let at = |image, level: f32| {
        sampled("sampler2D", image, &format!("textureLod(image, uv, {level:?})")).pixel(0, 0)
    };
    assert_eq!([0.0, 1.0, 9.0].map(|level| at(chain(), level)), [RED, GREEN, BLUE]);
    assert_eq!([0.0, 9.0].map(|level| at(chain().level_range(1, 1), level)), [GREEN; 2]);
    assert_eq!([0.0, 9.0].map(|level| at(chain().lod_range(1, 1), level)), [GREEN; 2]);
    assert_eq!((at(chain().generate_mipmap(), 2.0), chain().flip_y().level(2).pixel(0, 0)), (RED, BLUE));
    assert_refuses(|| plain(4, RED).mipmaps(&[plain(1, BLUE)]), &["level 1 is a 1×1", "must be a 2×2"]);
}

#[test]
fn anisotropy_keeps_what_only_one_direction_shrinks() {
    let contrast = |most| {
        let columns = texture(8, 8, (0..64).map(|at| if at % 8 < 4 { 0 } else { 255 }));
        let image = columns.generate_mipmap().filter(LINEAR_MIPMAP_LINEAR, LINEAR).anisotropy(most);
        let gl = sampled("sampler2D", image, "texture(image, uv * vec2(1, 8))");
        i32::from(gl.pixel(2, 0)[0]) - i32::from(gl.pixel(1, 0)[0])
    };
    assert!(contrast(1) == 0 && contrast(16) > 60, "{} {}", contrast(1), contrast(16));
}

#[test]
fn premultiplying_scales_the_colour() {
    assert_eq!(texture(1, 1, [255, 100, 0, 51]).premultiply_alpha().pixel(0, 0), [51, 20, 0, 51]);
    assert_eq!(
        texture(1, 1, [4.0, 1.0, 0.0, 0.5]).premultiply_alpha().float_pixel(0, 0),
        [2.0, 0.5, 0.0, 0.5]
    );
}

#[test]
fn a_resolved_picture_is_explained_by_the_draws_that_it_came_from() {
    let (gl, smooth) = (canvas(4, 4), framebuffer(4, 4).multisampled());
    let resolve = |corners: &[f64]| {
        gl.bind_framebuffer(&smooth);
        gl.clear(COLOR);
        shape(&gl, TRIANGLES, WHITE, 2, corners);
        gl.bind_framebuffer(None);
        gl.blit_framebuffer(&smooth, WHOLE, WHOLE, COLOR, NEAREST);
    };
    resolve(&[-1.0, -1.0, 1.0, -1.0, -1.0, 1.0]);
    gl.assert_pixel(1, 2, [128; 4]);
    assert_eq!(
        (gl.probe(0, 0, "paint").values, gl.trace(0, 0).draw, gl.vertices().total),
        (vec![1.0; 4], 1, 3)
    );
    assert_says(gl.explain(0, 0), &["draw 1", "blit", "the colour of pixel (0, 0) of a 4×4 framebuffer"]);
    assert_says(
        gl.passes(),
        &["2 passes", "the colour of pass 1, from (0, 0, 4, 4) to (0, 0, 4, 4), NEAREST"],
    );
    resolve(&[5.0, 5.0, 6.0, 5.0, 5.0, 6.0]);
    assert_eq!(gl.notes().causes(), [Cause::Clipped]);
}

#[test]
fn a_blit_scales_flips_and_hides_what_it_covers() {
    let (gl, source) = bound(&[RGBA8]);
    paint(&gl, RED, 0.0);
    shape(&gl, TRIANGLES, GREEN, 2, &[0.0, -9.0, 9.0, 0.0, 0.0, 9.0]);
    gl.bind_framebuffer(None);
    paint(&gl, BLUE, 0.0);
    gl.blit_framebuffer(&source, WHOLE, [2, 0, 0, 2], COLOR, NEAREST);
    assert_eq!([0, 1, 2].map(|x| gl.pixel(x, 0)), [GREEN, RED, BLUE]);
    assert_refuses(|| gl.probe(0, 0, "paint"), &["from pixel (3, 1)", "canvas()"]);
    assert_eq!(gl.probe(2, 0, "paint").values, [0.0, 0.0, 1.0, 1.0]);
}

#[test]
fn blits_that_webgl_refuses_are_refused() {
    let (gl, plain) = bound(&[RGBA8]);
    let blit =
        |source: &Framebuffer, to, planes, filter| gl.blit_framebuffer(source, WHOLE, to, planes, filter);
    let other = |colors| gl.framebuffer_with(4, 4, colors);
    assert_refuses(|| blit(&plain, WHOLE, COLOR, NEAREST), &["into itself"]);
    assert_refuses(|| blit(&other(&[RGBA8]), WHOLE, DEPTH, LINEAR), &["cannot be LINEAR"]);
    assert_refuses(|| blit(&other(&[R8I]), WHOLE, COLOR, NEAREST), &["R8I into RGBA8"]);
    assert_refuses(|| blit(&other(&[]), WHOLE, COLOR, NEAREST), &["no colours"]);
    assert_refuses(
        || blit(&other(&[]).with_depth(DEPTH_COMPONENT16), WHOLE, DEPTH, NEAREST),
        &["one depth format"],
    );
    assert_refuses(
        || blit(&other(&[RGBA8]).multisampled(), [0, 0, 2, 2], COLOR, NEAREST),
        &["move or scale"],
    );
    assert_refuses(
        || blit(&other(&[RGBA16F]).multisampled(), WHOLE, COLOR, NEAREST),
        &["RGBA16F cannot be resolved"],
    );
    assert_refuses(
        || antialiased_canvas(4, 4).blit_framebuffer(&plain, WHOLE, WHOLE, COLOR, NEAREST),
        &["antialiased"],
    );
    assert_refuses(|| other(&[R32I]).multisampled(), &["cannot multisample R32I"]);
}

#[test]
fn a_multisampled_framebuffer_keeps_every_sample_of_every_buffer_in_a_snapshot() {
    isolated(&[], || {
        let gl = canvas(4, 4);
        let smooth = gl.framebuffer_with(4, 4, &[RGBA8, R32F]).multisampled();
        gl.bind_framebuffer(&smooth);
        let both = "#version 300 es\nlayout(location = 0) out highp vec4 all[2]; void main() { all[0] = vec4(1); all[1] = vec4(8); }";
        gl.use_program(&gl.program(PLACED, both));
        gl.attribute("position", 2, [-1, -1, 1, -1, -1, 1, 1, 1]);
        gl.draw_arrays(TRIANGLES, 0, 3);
        (0..65_536).for_each(|_| gl.draw_arrays(TRIANGLES, 0, 0));
        // This one goes on from the surface in the renderer, and the next must start from the snapshot.
        let earlier = smooth.canvas();
        assert_eq!(smooth.texture_at(1).float_pixel(1, 2)[0], 4.0);
        gl.draw_arrays(TRIANGLES, 1, 3);
        assert_eq!((smooth.pixel(1, 2), smooth.texture_at(1).float_pixel(1, 2)[0]), (WHITE, 8.0));
        earlier.assert_pixel(1, 2, [128; 4]);
        assert!(earlier.explain(1, 2).draws_in_snapshot > 0);
    });
}

#[test]
fn framebuffers_that_share_depth_hide_each_others_draws_however_long_they_take_turns() {
    let (gl, first) = bound(&[RGBA8]);
    let second = framebuffer(4, 4).share_depth(&first);
    gl.enable(DEPTH_TEST);
    paint(&gl, RED, 0.5);
    gl.bind_framebuffer(&second);
    paint(&gl, GREEN, 0.7);
    assert_eq!((gl.pixel(0, 0), gl.notes().causes()), (CLEAR, vec![Cause::DepthTest]));
    assert_says(gl.explain(0, 0), &["takes over the depth", "0.85 LESS 0.75"]);
    for turn in 0..2000 {
        gl.bind_framebuffer([&first, &second][turn % 2]);
        paint(&gl, BLUE, -(turn as f64) / 2000.0);
    }
    assert!((first.depth_texture().float_pixel(0, 0)[0] - 0.000_25).abs() < 1e-6);
    gl.use_program(
        &gl.program(COVER, fragment("uniform sampler2D image;", "color = texture(image, vec2(0));")),
    );
    gl.uniform("image", first.depth_texture());
    assert_refuses(|| cover(&gl).width(), &["feedback loop"]);
    assert_refuses(|| framebuffer(2, 2).share_depth(&first), &["2×2", "4×4"]);
}
