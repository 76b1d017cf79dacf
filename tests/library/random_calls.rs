//! Seeded sequences of calls, sensible or not.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;

use crate::support::*;

struct Things {
    programs: Vec<Program>,
    targets: Vec<Framebuffer>,
}

fn things(gl: &Canvas) -> Things {
    let sampling = fragment(
        "in vec2 uv; uniform sampler2D image; uniform vec4 paint;",
        "color = texture(image, uv * 1.5) + paint * 0.3;",
    );
    let cutting =
        fragment("uniform vec4 paint;", "if (fract(gl_FragCoord.x / 4.0) < 0.5) discard; color = paint;");
    Things {
        programs: vec![
            gl.program(PLACED, painted()),
            gl.program(COVER, sampling),
            gl.program(PLACED, cutting),
        ],
        targets: vec![
            gl.framebuffer(16, 16),
            gl.framebuffer_with(9, 5, &[RGBA32F]),
            gl.framebuffer_with(8, 8, &[]),
        ],
    }
}

fn call(gl: &Canvas, Things { programs, targets }: &Things, random: &mut Rng) {
    macro_rules! any {
        ($($choice:expr),*) => { random.choice([$($choice),*]).unwrap() };
    }
    let [a, b, c, d] = [(); 4].map(|()| random.f32());
    let [x, y, width, height] = [(); 4].map(|()| any!(0, 1, 3, 8, 16, 16, -2, 40, i32::MAX));
    let capability = any!(
        BLEND,
        CULL_FACE,
        DEPTH_TEST,
        STENCIL_TEST,
        SCISSOR_TEST,
        POLYGON_OFFSET_FILL,
        SAMPLE_ALPHA_TO_COVERAGE,
        DITHER
    );
    let mode = any!(POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN);
    let target = &targets[random.usize(..targets.len())];
    match random.u8(..28) {
        0 => gl.enable(capability),
        1 => gl.disable(capability),
        2 => gl.viewport(x % 9, y % 9, width, height),
        3 => gl.scissor(x, y, width, height),
        4 => gl.clear_color(a, b, c, d),
        5 => gl.clear(any!(COLOR, DEPTH, STENCIL, COLOR | DEPTH, COLOR | DEPTH | STENCIL)),
        6 => gl.color_mask(a > 0.2, b > 0.2, c > 0.2, d > 0.2),
        7 => gl.depth_func(any!(LESS, GREATER, EQUAL, ALWAYS)),
        8 => gl.depth_mask(a > 0.3),
        9 => gl.blend_func(
            any!(ONE, SRC_ALPHA, CONSTANT_COLOR, SRC_ALPHA_SATURATE),
            any!(ONE, DST_COLOR, CONSTANT_ALPHA),
        ),
        10 => gl.stencil_func_separate(
            any!(FRONT, FRONT_AND_BACK, FRONT_AND_BACK),
            any!(ALWAYS, EQUAL, LESS),
            x,
            y,
        ),
        11 => gl.stencil_op(any!(KEEP, INVERT), any!(KEEP, DECR_WRAP), any!(INCR, REPLACE)),
        12 => gl.clear_depth(a),
        13 | 14 => gl.use_program(&programs[random.usize(..programs.len())]),
        15 | 16 => gl.uniform("paint", [a, b, c, d]),
        17 => gl.uniform(
            "image",
            any!(target.depth_texture(), targets[0].texture(), targets[1].texture().generate_mipmap()),
        ),
        18 => gl.uniform(
            "image",
            texture(2, 1, [a, b, c, d]).filter(any!(LINEAR, NEAREST_MIPMAP_LINEAR), NEAREST),
        ),
        19 | 20 => gl.attribute(
            "position",
            random.usize(1..6),
            (0..random.usize(..40)).map(|_| random.f32() * 2.4 - 1.2),
        ),
        21 => gl.bind_framebuffer(Some(target).filter(|_| a > 0.5)),
        22 => gl.draw_elements(mode, (0..random.usize(..9)).map(|_| any!(0_u8, 1, 2, 3, 4, 5, 255))),
        23 => gl.draw_arrays_instanced(mode, 0, random.u8(..6), random.u8(..3)),
        _ => gl.draw_arrays(mode, random.u8(..2), random.u8(..7)),
    }
}

/// Misuse may be refused, but only in the library's own words.
fn tolerate<T>(seed: u64, call: impl FnOnce() -> T) {
    if let Err(panic) = catch_unwind(AssertUnwindSafe(call)) {
        let text = panic.downcast_ref::<String>().unwrap_or_else(|| panic!("seed {seed} crashed"));
        let crashes = ["GL error", "renderer", "out of bounds", "out of range", "unwrap", "overflow"];
        assert!(!crashes.iter().any(|words| text.contains(words)), "seed {seed}: {text}");
    }
}

/// With `looks`, every call is rendered as it is made, and explained now and then.
fn play(seed: u64, looks: bool) -> (Vec<u8>, Vec<f32>) {
    let (gl, mut random) = (
        if seed.is_multiple_of(5) { antialiased_canvas(16, 16) } else { canvas(16, 16) },
        Rng::with_seed(seed),
    );
    let things = things(&gl);
    // A first clear that differs keeps the renderer's cache from answering the second play.
    gl.clear_color(u8::from(looks), 0, 0, 0);
    gl.color_mask(false, false, false, false);
    gl.clear(COLOR);
    gl.color_mask(true, true, true, true);
    gl.clear_color(0, 0, 0, 0);
    for step in 0..120 {
        tolerate(seed, || call(&gl, &things, &mut random));
        if looks {
            tolerate(seed, || gl.depth(2, 2));
        }
        if looks && step % 60 == 59 {
            tolerate(seed, || (gl.explain(2, 2), gl.notes(), gl.vertices(), gl.wireframe()));
        }
    }
    gl.bind_framebuffer(None);
    (gl.pixels(), (0..256).map(|at| gl.depth(at % 16, at / 16)).collect())
}

#[test]
fn no_sequence_crashes_and_a_replay_gives_the_same_pixels() {
    let mut drawn = 0;
    for seed in 0..80 {
        let picture = play(seed, true);
        assert!(play(seed, false) == picture, "seed {seed}");
        drawn += usize::from(picture.0.iter().any(|byte| *byte != 0));
    }
    assert!(drawn > 30, "only {drawn} sequences drew anything");
}
