use crate::support::*;

#[test]
fn each_depth_function_compares_the_fragment_with_what_is_stored() {
    type Rule = fn(f64, f64) -> bool;
    let rules: [(Compare, Rule); 8] = [
        (NEVER, |_, _| false),
        (LESS, |new, old| new < old),
        (EQUAL, |new, old| new == old),
        (LEQUAL, |new, old| new <= old),
        (GREATER, |new, old| new > old),
        (NOTEQUAL, |new, old| new != old),
        (GEQUAL, |new, old| new >= old),
        (ALWAYS, |_, _| true),
    ];
    for (func, passes) in rules {
        for z in [-0.5, 0.0, 0.5] {
            let gl = canvas(4, 4);
            gl.enable(DEPTH_TEST);
            paint(&gl, RED, 0.0);
            gl.depth_func(func);
            paint(&gl, BLUE, z);
            let expected = if passes(z, 0.0) { (BLUE, z as f32 * 0.5 + 0.5) } else { (RED, 0.5) };
            assert_eq!((gl.pixel(1, 1), gl.depth(1, 1)), expected, "{func} at {z}");
        }
    }
}

#[test]
fn depth_is_written_only_with_the_test_and_the_mask_on() {
    let gl = filled(4, RED);
    assert_eq!(gl.depth(0, 0), 1.0);
    gl.enable(DEPTH_TEST);
    gl.depth_mask(false);
    paint(&gl, GREEN, 0.0);
    gl.clear_depth(0.25);
    gl.clear(DEPTH);
    assert_eq!((gl.pixel(0, 0), gl.depth(0, 0)), (GREEN, 1.0));
    gl.depth_mask(true);
    gl.clear(DEPTH);
    assert_eq!((gl.pixel(0, 0), gl.depth(0, 0)), (GREEN, 0.25));
}

#[test]
fn clearing_colour_leaves_the_depth_of_earlier_draws() {
    let gl = canvas(4, 4);
    gl.enable(DEPTH_TEST);
    paint(&gl, RED, -0.5);
    gl.clear(COLOR);
    paint(&gl, BLUE, 0.5);
    assert_eq!((gl.pixel(0, 0), gl.depth(0, 0)), (CLEAR, 0.25));
}

#[test]
fn depth_range_and_polygon_offset_move_the_depth() {
    let gl = canvas(4, 4);
    gl.enable(DEPTH_TEST);
    gl.depth_range(0.2, 0.6);
    paint(&gl, RED, 0.5);
    gl.assert_depth(0, 0, 0.2 + 0.75 * 0.4);
    paint(&gl, BLUE, 0.5);
    assert_eq!(gl.pixel(0, 0), RED);
    gl.enable(POLYGON_OFFSET_FILL);
    gl.polygon_offset(0, -4);
    paint(&gl, BLUE, 0.5);
    assert_eq!(gl.pixel(0, 0), BLUE);
    assert_refuses(|| gl.depth_range(1, 0), &["near, 1", "far, 0"]);
}

#[test]
fn a_perspective_camera_puts_its_planes_at_0_and_1() {
    let camera = perspective(1.0, 1, 2, 10) * look_at([0, 0, 5], [0, 0, 0], [0, 1, 0]);
    let depth_at = |z| camera.project_point3(vec3(0.0, 0.0, z)).z;
    assert!((depth_at(3.0) + 1.0).abs() < 1e-5 && (depth_at(-5.0) - 1.0).abs() < 1e-5);
    assert_eq!(orthographic(0, 4, 0, 2, 1, 3).project_point3(vec3(4.0, 0.0, -3.0)), vec3(1.0, -1.0, 1.0));
    assert_refuses(|| perspective(60, 1, 1, 10), &["radians"]);
}
