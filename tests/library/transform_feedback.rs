use crate::support::*;

const FALLING: &str = "#version 300 es
uniform float pull;
in vec2 position; in int age;
out vec2 next; flat out int older; out float unwritten;
void main() { next = position - vec2(0, pull); older = age + 1; }";

fn falling(pull: f64) -> Canvas {
    let gl = canvas(4, 4);
    gl.attribute("position", 2, [-0.75, 0.75, 0.75, 0.75]);
    gl.attribute("age", 1, [0, -5]);
    gl.use_program(&gl.program(FALLING, "#version 300 es\nvoid main() {}"));
    gl.uniform("pull", pull);
    gl
}

fn show(gl: &Canvas, positions: &Buffer) {
    gl.use_program(&gl.program(PLACED, fragment("", "color = vec4(1);")));
    gl.attribute("position", 2, positions);
    gl.draw_arrays(POINTS, 0, 2);
}

#[test]
fn buffers_feed_the_next_step_for_as_long_as_one_likes() {
    let gl = falling(1.0 / 1024.0);
    for step in 1..=1024 {
        let [next, older] = gl.transform_feedback(["next", "older"], 0, 2);
        assert_eq!(older.numbers(), [step, step - 5].map(f64::from));
        gl.attribute("position", 2, &next);
        gl.attribute("age", 1, older);
    }
    let [next] = gl.transform_feedback(["next"], 1, 1);
    assert_eq!(next.numbers(), [0.75, -0.25 - 1.0 / 1024.0]);
    assert_eq!((gl.count_pixels(CLEAR), gl.notes().causes()), (16, vec![]));
    assert_refuses(
        || gl.transform_feedback(["unwritten"], 0, 2),
        &["no output `unwritten`", "\"next\", \"older\""],
    );
    assert_refuses(|| gl.transform_feedback(["next"], 0, 3), &["has data for 2 vertices"]);
}

#[test]
fn it_is_explained_and_a_slider_moves_it() {
    let gl = falling(0.5);
    let [next] = gl.transform_feedback(["next"], 0, 2);
    show(&gl, &next);
    assert_eq!((gl.pixel(0, 2), gl.notes().causes()), (WHITE, vec![]));
    assert_says(gl.passes(), &["Pass 1: transform feedback.", "pull", "the output `next` of pass 1"]);
    assert_eq!(next.canvas().vertices().vertices[1].varyings["next"], [0.75, 0.25]);
    assert_eq!(next.canvas().trace_vertex(1).last("older"), [-4.0]);
    let moved = gl.live().slider("pull", 0.0..=2.0).at("pull", 1.5).picture();
    assert_eq!([moved.pixel(0, 2), moved.pixel(0, 0)], [CLEAR, WHITE]);
}

#[test]
fn a_simulation_must_return_what_it_took() {
    let gl = falling(0.5);
    let fewer = |start: Buffer| {
        gl.attribute("position", 2, start);
        gl.transform_feedback(["next"], 0, 1)[0].clone()
    };
    assert_refuses(
        || gl.simulate(buffer([0.0; 4]), fewer),
        &["took a buffer of 4 × FLOAT", "one of 2 × FLOAT"],
    );
    assert_refuses(|| gl.simulate(buffer([0.0; 4]), |same| same), &["never changes"]);
    let [large, small] = [4, 2].map(|side| framebuffer(side, side));
    assert_refuses(|| gl.simulate(&large, |_| &small), &["the size and the formats"]);
}
