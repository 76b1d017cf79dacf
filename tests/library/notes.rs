use fastrand::Rng;

use crate::support::*;

/// A few triangles on a cleared canvas, of which the last can be broken.
struct Scene {
    gl: Canvas,
    corners: Vec<Vec4>,
    matrix: Option<Mat4>,
    body: &'static str,
}

impl Scene {
    fn healthy(random: &mut Rng) -> Scene {
        let gl = canvas(random.u32(40..90), random.u32(40..90));
        gl.clear_color(0.1, 0.1, random.f32() * 0.2, 1);
        gl.clear(COLOR | DEPTH);
        for capability in [DEPTH_TEST, CULL_FACE, BLEND, STENCIL_TEST, SCISSOR_TEST] {
            if random.bool() {
                gl.enable(capability);
            }
        }
        gl.blend_func_separate(SRC_ALPHA, ONE_MINUS_SRC_ALPHA, ZERO, ONE);
        let mut triangle = |z: f32| {
            let (turn, w) = (random.f32() * 6.0, 0.5 + random.f32());
            [0.0, 2.1, 4.2]
                .map(|angle| {
                    (Vec2::from_angle(turn + angle) * (0.4 + random.f32() * 0.5)).extend(z).extend(1.0) * w
                })
                .to_vec()
        };
        let earlier = [triangle(0.8), triangle(0.6)];
        let scene = Scene {
            gl,
            corners: triangle(0.2),
            matrix: Some(Mat4::IDENTITY),
            body: "color = vec4(1, 0.5, 0, 1);",
        };
        for (corners, body) in earlier
            .into_iter()
            .zip(["color = vec4(0, 1, 0, 0.8);", "color = vec4(0, 0, 1, 0.8);"])
            .take(random.usize(..3))
        {
            Scene { corners, body, gl: scene.gl.clone(), ..scene }.draw();
        }
        scene
    }

    fn draw(&self) {
        let vertex = "#version 300 es\nuniform mat4 camera; in vec4 position; void main() { gl_Position = camera * position; }";
        self.gl.use_program(&self.gl.program(vertex, fragment("", self.body)));
        self.matrix.inspect(|matrix| self.gl.uniform("camera", matrix));
        self.gl.attribute("position", 4, &self.corners);
        self.gl.draw_arrays(TRIANGLES, 0, self.corners.len());
    }

    fn with(&self, capability: Capability) -> &Canvas {
        self.gl.enable(capability);
        &self.gl
    }
}

type Fault = (Cause, fn(&mut Scene));

const FAULTS: [Fault; 17] = [
    (Cause::DepthTest, |scene| scene.with(DEPTH_TEST).depth_func(EQUAL)),
    (Cause::Clipped, |scene| scene.corners.iter_mut().for_each(|corner| corner.z = 1.1 * corner.w)),
    (Cause::Clipped, |scene| scene.corners.iter_mut().for_each(|corner| *corner = -*corner)),
    (Cause::Clipped, |scene| scene.matrix = Some(translation([3, 0, 0]))),
    (Cause::Culled, |scene| scene.with(CULL_FACE).front_face(CW)),
    (Cause::NoArea, |scene| scene.corners[2] = scene.corners[1]),
    (Cause::TooFewVertices, |scene| scene.corners.truncate(2)),
    (Cause::Discard, |scene| scene.body = "color = vec4(1); if (gl_FragCoord.x > 0.0) discard;"),
    (Cause::UnsetUniform, |scene| scene.matrix = None),
    (Cause::NotANumber, |scene| scene.corners[1].x = f32::NAN),
    (Cause::StencilTest, |scene| scene.with(STENCIL_TEST).stencil_func(EQUAL, 3, 0xff)),
    (Cause::Scissor, |scene| scene.with(SCISSOR_TEST).scissor(0, 0, 1, 1)),
    (Cause::ColorMask, |scene| scene.gl.color_mask(false, false, false, false)),
    (Cause::Viewport, |scene| scene.gl.viewport(0, 0, 0, 10)),
    (Cause::Blending, |scene| scene.with(BLEND).blend_func(ZERO, ONE)),
    (Cause::RasterizerDiscard, |scene| scene.gl.enable(RASTERIZER_DISCARD)),
    (Cause::TooSmall, |scene| {
        scene.matrix = Some(translation([0.0031, 0.0017, 0.0]) * scaling([1e-4, 1e-4, 1.0]))
    }),
];

#[test]
fn a_healthy_scene_has_no_note() {
    for seed in 0..100 {
        let scene = Scene::healthy(&mut Rng::with_seed(seed));
        scene.draw();
        assert_eq!(scene.gl.notes().causes(), [], "seed {seed}: {}", scene.gl.notes());
    }
}

#[test]
fn a_scene_broken_in_one_way_gets_that_note_and_no_other() {
    for seed in 0..20 * FAULTS.len() {
        let (mut scene, (cause, break_it)) =
            (Scene::healthy(&mut Rng::with_seed(seed as u64)), FAULTS[seed % FAULTS.len()]);
        break_it(&mut scene);
        scene.draw();
        let before = scene.gl.pixels();
        assert_eq!(scene.gl.notes().causes(), [cause], "seed {seed}: {}", scene.gl.notes());
        assert!(scene.gl.pixels() == before);
    }
}

#[test]
fn a_note_gives_the_values() {
    let gl = canvas(8, 8);
    gl.enable(DEPTH_TEST);
    paint(&gl, RED, 1.0);
    assert_says(gl.notes(), &["draw 1 wrote no pixels", "depth test", "1.0 LESS 1.0 is false"]);
    gl.depth_func(LEQUAL);
    gl.clear(COLOR | DEPTH);
    paint(&gl, RED, -0.5);
    paint(&gl, BLUE, 0.5);
    assert_eq!(
        gl.notes()[0].text,
        "draw 2 wrote no pixels: all failed the depth test (0.75 LEQUAL 0.25 is false)"
    );
    let gl = canvas(8, 8);
    paint(&gl, RED, 1.1);
    assert_says(gl.notes(), &["clipped", "far plane", "z = 1.1"]);
    let gl = canvas(8, 8);
    shape(&gl, TRIANGLES, RED, 2, &[-1.0, -1.0, 0.0, 0.0, 1.0, 1.0]);
    assert_says(gl.notes(), &["no area", "in a line"]);
    let gl = canvas(8, 8);
    shape(&gl, TRIANGLES, RED, 2, &[-1.0, -1.0, 1.0, f64::NAN, 1.0, 1.0]);
    assert_says(gl.notes(), &["vertex 1", "NaN"]);
}

#[test]
fn set_up_that_cannot_work_is_named() {
    assert_eq!(filled(8, [255, 0, 0, 0]).notes().causes(), [Cause::Alpha]);
    let gl = prepared(8, "uniform sampler2D image;", "color = texture(image, uv);");
    gl.uniform("image", texture(2, 2, [RED; 4]).filter(LINEAR_MIPMAP_LINEAR, LINEAR));
    assert_says(cover(&gl).notes(), &["`image`", "LINEAR_MIPMAP_LINEAR", "generate_mipmap"]);
    let gl = canvas(8, 8);
    gl.use_program(&gl.program(
        "void main() { gl_Position = vec4(0, 0, 0, 1); }",
        "void main() { gl_FragColor = vec4(1); }",
    ));
    gl.draw_arrays(POINTS, 0, 1);
    assert_says(gl.notes(), &["gl_PointSize"]);
    let gl = canvas(8, 8);
    gl.depth_func(LEQUAL);
    paint(&gl, RED, 0.0);
    assert_says(gl.notes(), &["depth test is off"]);
    let gl = filled(8, RED);
    gl.clear(COLOR);
    assert_eq!(gl.notes().causes(), [Cause::ClearedAfter]);
}

#[test]
fn a_few_hidden_objects_among_many_are_no_fault() {
    let gl = canvas(40, 40);
    gl.enable(DEPTH_TEST);
    for object in 0..12 {
        gl.viewport(object % 9 * 4, 0, 4, 4);
        paint(&gl, RED, f64::from(object) / 20.0);
    }
    assert_eq!((gl.count_fragments()[9..].to_vec(), gl.notes().causes()), (vec![0; 3], vec![]));
}

#[test]
fn a_depth_pass_before_the_colour_pass_is_no_fault() {
    let gl = canvas(8, 8);
    gl.enable(DEPTH_TEST);
    gl.depth_func(LEQUAL);
    gl.color_mask(false, false, false, false);
    paint(&gl, RED, 0.0);
    gl.color_mask(true, true, true, true);
    paint(&gl, RED, 0.0);
    assert_eq!(gl.notes().causes(), []);
}

#[test]
fn a_picture_has_at_most_three_notes() {
    let gl = canvas(8, 8);
    (0..6).for_each(|draw| paint(&gl, RED, 2.0 + f64::from(draw)));
    assert_eq!(gl.notes().causes(), [Cause::Clipped; 3]);
}

#[test]
fn counting_the_fragments_does_not_change_the_notes() {
    let gl = canvas(8, 8);
    gl.viewport(0, 0, 3, 3);
    paint(&gl, RED, 0.0);
    (0..70).for_each(|_| gl.draw_arrays(TRIANGLES, 0, 3));
    gl.uniform("z", 2.0);
    (0..400).for_each(|_| gl.draw_arrays(TRIANGLES, 0, 3));
    assert_eq!(gl.notes().causes(), []);
    assert_eq!(gl.count_fragments(), [vec![9; 71], vec![0; 400]].concat());
    assert_eq!(gl.notes().causes(), []);
}

#[test]
fn a_draw_that_changes_only_a_second_attachment_has_changed_pixels() {
    let gl = canvas(4, 4);
    gl.bind_framebuffer(&gl.framebuffer_with(4, 4, &[RGBA8; 2]));
    let outputs = "layout(location = 0) out highp vec4 a; layout(location = 1) out highp vec4 b;";
    gl.use_program(&gl.program(
        COVER,
        format!("#version 300 es\n{outputs} void main() {{ a = vec4(0); b = vec4(0, 1, 0, 1); }}"),
    ));
    assert!(cover(&gl).notes().iter().all(|note| note.draw.is_none()), "{}", gl.notes());
}

#[test]
fn nan_gets_a_note_while_it_can_be_seen() {
    let gl = prepared(8, "", "color = vec4(sqrt(5.0 - gl_FragCoord.x), 1, 0, 1);");
    assert_says(cover(&gl).notes(), &["draw 1 wrote NaN at pixel (5, 0)"]);
    gl.viewport(0, 0, 2, 2);
    paint(&gl, RED, 0.0);
    assert_says(gl.notes(), &["draw 1 wrote NaN at pixel (5, 0)"]);
    gl.viewport(0, 0, 8, 8);
    paint(&gl, RED, 0.0);
    assert_eq!(gl.notes().causes(), []);
    assert_eq!(
        cover(&prepared(8, "", "float unused = sqrt(-uv.x); color = vec4(1.0 / (uv.x - uv.y), 0, 0, 1);"))
            .notes()
            .causes(),
        []
    );
}

#[test]
fn a_division_of_zero_by_zero_gets_a_note_however_it_is_written() {
    for body in [
        "color.r = zero / zero;",
        "color.r = zero; color.r /= zero;",
        "color.r = zero / 2.0 / (2.0 * zero);",
        "color.rg = vec2(zero) / vec2(2.0, zero);",
    ] {
        let gl = prepared(2, "uniform float zero;", &format!("color.a = 1.0; {body}"));
        gl.uniform("zero", 0);
        assert_says(cover(&gl).notes(), &["draw 1 wrote NaN at pixel (0, 0)"]);
    }
}

#[test]
fn nan_that_a_fragment_shader_only_passes_on_gets_a_note() {
    for (shade, given) in [("sqrt(given)", -1.0), ("given", f32::NAN)] {
        let (gl, main) =
            (canvas(2, 2), format!("in float given; out float shade; void main() {{ shade = {shade};"));
        let passing_on = fragment("in float shade;", "color = vec4(shade, 0, 0, 1);");
        gl.use_program(&gl.program(COVER.replace("void main() {", &main), passing_on));
        gl.attribute("given", 1, [given; 3]);
        assert_says(cover(&gl).notes(), &["draw 1 wrote NaN at pixel (0, 0)"]);
    }
}

#[test]
fn nan_from_a_uniform_a_texture_or_an_overflow_gets_a_note() {
    let is_noted = |ty: &str, red: &str, give: fn(&Canvas)| {
        let gl = prepared(2, &format!("uniform {ty} given;"), &format!("color = vec4({red}, 0, 0, 1);"));
        give(&gl);
        assert_says(cover(&gl).notes(), &["draw 1 wrote NaN at pixel (0, 0)"]);
    };
    is_noted("float", "given", |gl| gl.uniform("given", f32::NAN));
    is_noted("sampler2D", "texture(given, vec2(0)).r", |gl| {
        gl.uniform("given", texture(1, 1, [f32::NAN; 4]))
    });
    is_noted("vec2", "given.x * given.x - given.y * given.y", |gl| gl.uniform("given", [1e30, 2e30]));
}

#[test]
fn a_viewport_meant_for_another_target_gets_a_note() {
    let sampled =
        |inside: i32, outside: i32| {
            let (gl, target) = (canvas(16, 16), framebuffer(4, 4));
            gl.bind_framebuffer(&target);
            gl.viewport(0, 0, inside, inside);
            paint(&gl, RED, 0.0);
            let own = gl.notes().causes();
            gl.bind_framebuffer(None);
            gl.viewport(0, 0, outside, outside);
            gl.use_program(&gl.program(
                COVER,
                fragment("in vec2 uv; uniform sampler2D image;", "color = texture(image, uv);"),
            ));
            gl.uniform("image", target.texture());
            (own, cover(&gl).notes().to_string())
        };
    assert_eq!(sampled(4, 16), (vec![], "No notes.".into()));
    assert_eq!(sampled(16, 16).0, [Cause::Viewport]);
    assert_says(
        sampled(16, 16).1,
        &["viewport(0, 0, 16, 16)", "4×4 framebuffer", "call viewport(0, 0, 4, 4)"],
    );
    assert_says(sampled(4, 4).1, &["covers only part", "call viewport(0, 0, 16, 16)"]);
}

#[test]
fn an_unset_colour_gets_a_note_among_draws_that_show() {
    for (color, what) in [("tint", "left its pixels transparent"), ("vec4(tint.rgb, 1)", "changed no pixels")]
    {
        let gl = filled(16, BLACK);
        for x in 0..6 {
            gl.viewport(x, 0, 1, 1);
            paint(&gl, RED, 0.0);
        }
        gl.viewport(8, 8, 4, 4);
        gl.use_program(&gl.program(COVER, fragment("uniform vec4 tint;", &format!("color = {color};"))));
        assert_says(cover(&gl).notes(), &["draw 8", what, "`tint` was never set"]);
    }
}
