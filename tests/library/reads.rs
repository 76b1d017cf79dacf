use crate::support::*;

/// Too large to be fetched in one piece, and no whole number of pieces.
const SIZE: [usize; 2] = [701, 303];

fn expected(x: usize, y: usize) -> [u8; 4] {
    [x as u8, y as u8, (y / 256) as u8, 255]
}

fn numbered(gl: Canvas) -> Canvas {
    let body = "ivec2 p = ivec2(gl_FragCoord); color = vec4(p % 256, p.y / 256, 255) / 255.0;";
    gl.use_program(&gl.program(COVER, fragment("", body)));
    cover(&gl);
    gl
}

fn places() -> impl Iterator<Item = (usize, usize)> {
    (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| (x, y)))
}

#[test]
fn a_large_picture_is_read_whole_and_in_order() {
    let ([width, height], all) = (SIZE, places().flat_map(|(x, y)| expected(x, y)).collect::<Vec<_>>());
    let floats = canvas(width, height);
    floats.bind_framebuffer(&floats.framebuffer_with(width, height, &[RGBA32F]));
    for gl in [canvas(width, height), antialiased_canvas(width, height), floats] {
        assert!(numbered(gl).pixels() == all);
    }
}

#[test]
fn a_loop_over_pixels_sees_each_one_and_then_the_next_draw() {
    let gl = numbered(antialiased_canvas(SIZE[0], SIZE[1]));
    let picture = gl.picture();
    assert!(places().all(|(x, y)| gl.pixel(x, y) == expected(x, y)));
    paint(&gl, RED, 0.0);
    assert_eq!(gl.pixel(700, 302), RED);
    assert!(places().all(|(x, y)| picture.pixel(x, y) == expected(x, y)));
}

#[test]
fn a_large_probe_image_has_each_value_in_its_place() {
    let picture = numbered(canvas(SIZE[0], SIZE[1])).probe_image("p * 1000");
    assert_eq!(picture.range, Some([0.0, 700_000.0]));
    let is_near = |level: u8, value: usize| (f64::from(level) - value as f64 * 255.0 / 700.0).abs() < 0.51;
    assert!(places().all(|(x, y)| is_near(picture.pixel(x, y)[0], x) && is_near(picture.pixel(x, y)[1], y)));
}

#[test]
fn a_probe_image_finds_a_draw_that_covers_only_its_last_rows() {
    let gl = prepared(600, "", "color = vec4(1);");
    gl.viewport(100, 590, 2, 2);
    cover(&gl);
    for (expression, range) in
        [("gl_FragCoord.yx", [100.5, 591.5]), ("-int(gl_FragCoord.x) * 1000", [-101e3, -100e3])]
    {
        assert_eq!(gl.probe_image(expression).range, Some(range));
    }
    assert_eq!(gl.probe_image("gl_FragCoord.yx").pixel(100, 591), [255, 0, 0, 255]);
}
