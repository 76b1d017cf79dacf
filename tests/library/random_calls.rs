//! Seeded sequences of calls, sensible or not.

use std::env;
use std::panic::{self, AssertUnwindSafe, catch_unwind};
use std::sync::Once;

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
    let cutting = fragment(
        "uniform vec4 paint; float kept(float x) { if (fract(x / 4.0) < 0.5) discard; return x / 16.0; }",
        "color = paint; color.g = kept(gl_FragCoord.x);",
    );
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
    match random.u8(..30) {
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
        21 => gl.bind_framebuffer((a > 0.5).then_some(target)),
        22 => gl.draw_elements(mode, (0..random.usize(..9)).map(|_| any!(0_u8, 1, 2, 3, 4, 5, 255))),
        23 => gl.draw_arrays_instanced(mode, 0, random.u8(..6), random.u8(..3)),
        24 => gl.polygon_offset(a * 4.0 - 2.0, b * 1000.0),
        25 => gl.depth_range(a * b, a),
        _ => gl.draw_arrays(mode, random.u8(..2), random.u8(..7)),
    }
}

/// What the library may refuse in these sequences. Any other panic fails the test.
const MISUSES: [&str; 11] = [
    "must be from 0 to",
    "WebGL refuses",
    "WebGL needs one stencil reference",
    "needs a program",
    "the program in use has no",
    "has data for",
    "but its size was given as",
    "has no colour buffer",
    "nothing has been drawn",
    "no draw covers pixel",
    "has no fragment that reaches",
];

fn is_misuse(text: &str) -> bool {
    MISUSES.iter().any(|words| text.contains(words))
}

fn unless_misuse<T>(call: impl FnOnce() -> T) -> Result<T, String> {
    static HUSH: Once = Once::new();
    // Thousands of expected refusals would bury a failure's own message.
    HUSH.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            let is_ours = panic.location().is_some_and(|location| location.file() == file!());
            if !(is_ours
                && panic.payload_as_str().is_some_and(|text| !text.contains('\n') && is_misuse(text)))
            {
                report(panic);
            }
        }));
    });
    catch_unwind(AssertUnwindSafe(call)).map_err(|panic| {
        let text = *panic.downcast::<String>().expect("only a crash panics without a formatted message");
        assert!(is_misuse(&text), "{text}");
        text
    })
}

/// `between` is called after each call.
fn play(seed: u64, mut between: impl FnMut(&Canvas, usize)) -> Canvas {
    let gl = if seed.is_multiple_of(5) { antialiased_canvas(16, 16) } else { canvas(16, 16) };
    let (things, mut random) = (things(&gl), Rng::with_seed(seed));
    gl.use_program(&things.programs[2]);
    gl.attribute("position", 3, (0..24).map(|_| random.f32() * 3.0 - 1.5));
    for step in 0..120 {
        unless_misuse(|| call(&gl, &things, &mut random)).ok();
        between(&gl, step);
    }
    gl.bind_framebuffer(None);
    gl
}

/// Gives whether the pixel had a probed fragment's own colour.
fn assert_explained_truly(gl: &Canvas, x: i32, y: i32) -> bool {
    let history = gl.explain(x, y);
    let stored = (history.stored.color, history.stored.depth, history.stored.stencil);
    assert_eq!(stored, (unless_misuse(|| gl.pixel(x, y)).unwrap_or(CLEAR), gl.depth(x, y), gl.stencil(x, y)));
    let last = history
        .events
        .last()
        .map_or((CLEAR, 1.0, 0), |last| (last.stored.color, last.stored.depth, last.stored.stencil));
    assert_eq!(last, stored, "{history}");
    assert!(!history.to_string().contains("cannot follow"), "{history}");

    let (Ok(pixel), Ok(probe)) =
        (unless_misuse(|| gl.pixel(x, y)), unless_misuse(|| gl.probe(x, y, "color")))
    else {
        return false;
    };
    let of_draw = || history.events.iter().filter(|event| event.draw == Some(probe.draw));
    let fragment = of_draw().rfind(|event| event.written).or(of_draw().next_back()).unwrap();
    assert_eq!(
        (probe.written, &probe.values[..]),
        (fragment.written, &fragment.color.unwrap().map(f64::from)[..]),
        "{history}"
    );
    let trace = gl.trace(x, y);
    let color = fragment.color.filter(|_| !probe.discarded);
    assert_eq!((trace.draw, trace.result), (probe.draw, color), "{trace}\n{history}");
    assert_ne!(trace.matches, Some(false), "{trace}\n{history}");

    let painted_last = history
        .events
        .iter()
        .rfind(|event| event.is_resolve || (event.written && event.color.is_some()))
        .unwrap_or(fragment);
    let is_plain =
        fragment.written && fragment.blending.is_none() && !fragment.remarks.concat().contains("color_mask");
    let shows = is_plain && std::ptr::eq(painted_last, fragment);
    let is_near = |(value, byte): (&f64, u8)| (value.clamp(0.0, 1.0) * 255.0 - f64::from(byte)).abs() < 0.6;
    assert!(!shows || probe.values.iter().zip(pixel).all(is_near), "{probe}\n{history}");
    shows
}

#[test]
fn explain_ends_in_the_stored_pixel_and_probe_and_trace_give_its_colour() {
    let mut shown = 0;
    for seed in 0..env::var("SHADERBOOK_SEEDS").map_or(80, |seeds| seeds.parse().unwrap()) {
        println!("seed {seed}");
        play(seed, |gl, step| {
            if step % 30 == 29 {
                shown += [(2, 2), (7, 4), (4, 3), (6, 1)]
                    .into_iter()
                    .filter(|(x, y)| assert_explained_truly(gl, *x, *y))
                    .count();
            }
        });
    }
    assert!(shown > 40, "only {shown} pixels had a probed fragment's colour");
}

const QUESTIONS: [fn(&Canvas) -> String; 8] = [
    |gl| format!("{:?}", gl.pixels()),
    |gl| format!("{:?}", gl.depth_image().pixels()),
    // That note is about whether the user had read the draws, which the two runs do differently.
    |gl| {
        gl.notes()
            .iter()
            .filter(|note| note.cause != Cause::ClearedAfter)
            .map(|note| note.text.clone())
            .collect()
    },
    |gl| format!("{:?}", gl.count_fragments()),
    |gl| gl.explain(7, 4).to_string(),
    |gl| gl.probe(7, 4, "color").to_string(),
    |gl| gl.vertices().to_string(),
    |gl| format!("{:?}", gl.probe_image("color").pixels()),
];

#[test]
fn every_answer_is_the_same_with_a_cold_and_a_warm_cache() {
    let ask = |gl: &Canvas, question: usize| {
        format!("\nanswer {question}: {:?}\n", unless_misuse(|| QUESTIONS[question](gl)))
    };
    if let Ok(seed) = env::var("SEED").map(|seed| seed.parse().unwrap()) {
        // Each question takes its turn at being the very first.
        let gl = play(seed, |_, _| {});
        return (0..QUESTIONS.len())
            .for_each(|at| print!("{}", ask(&gl, (at + seed as usize) % QUESTIONS.len())));
    }
    // These leave surfaces in the cache that look like those of a replay.
    assert_eq!([canvas(1, 1).pixel(0, 0), canvas(16, 16).pixel(0, 0)], [CLEAR; 2]);
    let mut drawn = 0;
    for seed in 0..48 {
        let gl = play(seed, |gl, step| {
            gl.depth(2, 2);
            if step % 10 == 9 {
                unless_misuse(|| (gl.count_fragments(), gl.notes(), gl.explain(2, 2), gl.wireframe())).ok();
            }
        });
        let cold = in_new_process(&[("SEED", &seed.to_string())]);
        (0..QUESTIONS.len()).rev().for_each(|question| assert_says(&cold, &[&ask(&gl, question)]));
        drawn += usize::from(gl.pixels().iter().any(|byte| *byte != 0));
    }
    assert!(drawn > 18, "only {drawn} sequences drew anything");
}
