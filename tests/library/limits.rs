use crate::support::*;

#[test]
fn sizes_past_the_limit_are_refused_with_it() {
    assert_says(try_canvas(100_000, 100_000).unwrap_err(), &["100000×100000", "8192"]);
    assert_says(try_canvas(0, 0).unwrap_err(), &["0×0", "from 1"]);
    assert_says(try_canvas(f64::NAN, -1).unwrap_err(), &["8192"]);
    assert_refuses(|| framebuffer(8193, 1), &["8192"]);
    assert_refuses(|| texture(8193, 1, vec![0_u8; 8193]), &["8193", "8192"]);
    assert_refuses(|| canvas(1, 1).framebuffer_with(8192, 8192, &[RGBA32F; 2]), &["1024 MB"]);
    assert_eq!(canvas(8192, 1).pixel(8191, 0), CLEAR);
}

#[test]
fn a_shader_past_the_limit_is_refused_with_it() {
    assert_says(canvas(1, 1).try_program(COVER, painted() + &" ".repeat(1 << 20)).unwrap_err(), &["1048576"]);
}

#[test]
fn too_many_frames_are_refused_after_one_with_an_estimate() {
    let mut drawn = 0;
    let draw = |_| {
        drawn += 1;
        filled(64, RED)
    };
    assert_refuses(|| animate(100_000, draw), &["100000 frames", "3600", "MB"]);
    assert_eq!(drawn, 1);
    assert_refuses(|| sweep(0..100_000, |_| canvas(1, 1)), &["3600"]);
}

#[test]
fn a_pixel_outside_the_canvas_is_refused_with_the_range() {
    assert_refuses(|| canvas(4, 3).pixel(4, 0), &["(4, 0)", "4×3", "(3, 2)"]);
}
