//! Framebuffers that sample one another, against a model that keeps one number for each.

use crate::support::*;

const MIXER: [&str; 2] = [
    "uniform highp sampler2D left, right; uniform float plus;",
    "color = vec4(mod(texture(left, vec2(0)).r * 3.0 + texture(right, vec2(0)).r + plus, 16.0));",
];

struct Web {
    gl: Canvas,
    targets: Vec<Framebuffer>,
    model: Vec<u32>,
}

impl Web {
    fn new(count: usize, side: i32) -> Web {
        let gl = prepared(side, MIXER[0], MIXER[1]);
        gl.blend_func(ONE, ONE);
        let targets = (0..count).map(|_| gl.framebuffer_with(side, side, &[RGBA32F])).collect();
        Web { gl, targets, model: vec![0; count] }
    }

    fn mix(&mut self, [to, left, right]: [usize; 3], plus: u32, adds: bool) {
        let Web { gl, targets, model } = self;
        gl.bind_framebuffer(&targets[to]);
        gl.uniform("left", targets[left].texture().filter(NEAREST, NEAREST));
        gl.uniform("right", targets[right].texture().filter(NEAREST, NEAREST));
        gl.uniform("plus", plus);
        if adds {
            gl.enable(BLEND)
        } else {
            gl.disable(BLEND)
        }
        cover(gl);
        model[to] = (model[left] * 3 + model[right] + plus) % 16 + if adds { model[to] } else { 0 };
    }

    fn read(&self, at: usize) -> u32 {
        self.gl.bind_framebuffer(&self.targets[at]);
        self.gl.float_pixel(0, 0)[0] as u32
    }
}

#[test]
fn passes_in_any_order_give_what_drawing_at_once_would() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let count = random.usize(2..9);
        let (mut web, reads_in) = (Web::new(count, 2), random.u32(1..80));
        for _ in 0..150 {
            let to = random.usize(..count);
            let [left, right] = [(); 2].map(|()| (to + random.usize(1..count)) % count);
            if random.u32(..4) == 0 {
                web.gl.bind_framebuffer(&web.targets[to]);
                web.gl.clear(COLOR);
                web.model[to] = 0;
            }
            // With few values to add, framebuffers often have the same history, and so the same id.
            web.mix([to, left, right], random.u32(1..3), random.bool());
            if random.u32(..reads_in) == 0 {
                assert_eq!(web.read(left), web.model[left], "seed {seed}");
            }
        }
        assert_eq!((0..count).map(|at| web.read(at)).collect::<Vec<_>>(), web.model, "seed {seed}");
    }
}

#[test]
fn buffers_that_outgrow_the_renderers_cache_keep_their_contents() {
    let mut web = Web::new(12, 1200);
    web.gl.viewport(0, 0, 1, 1);
    for pass in 0..31 {
        web.mix([pass % 12, (pass + 11) % 12, (pass + 5) % 12], 1, false);
    }
    assert_eq!(web.read(30 % 12), web.model[30 % 12]);
}

#[test]
fn a_loop_of_uncleared_buffers_is_cut_once_and_not_at_every_turn() {
    let mut web = Web::new(2, 1);
    for pass in 0..52 {
        web.mix([pass % 2, 1 - pass % 2, 1 - pass % 2], 1, true);
    }
    for at in 0..2 {
        assert_eq!(web.read(at), web.model[at]);
        // The cut came after 32 passes, half of them in each.
        let history = web.gl.explain(0, 0);
        assert_eq!((history.draws_in_snapshot, history.events.len()), (16, 10));
    }
}

#[test]
fn a_canvas_that_gathers_a_loops_frames_holds_their_sum() {
    let (mut web, mut sum) = (Web::new(3, 2), 0);
    for pass in 0..100 {
        web.mix([pass % 2, 1 - pass % 2, 1 - pass % 2], 3, false);
        web.mix([2, pass % 2, pass % 2], 1, true);
        sum += (web.model[pass % 2] * 4 + 1) % 16;
    }
    assert_eq!(web.read(2), sum);
}
