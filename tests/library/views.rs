use crate::support::*;

/// Red over the left half at depth 0.25, behind which blue covers everything at 0.75.
fn scene() -> Canvas {
    let gl = canvas(16, 16);
    [DEPTH_TEST, STENCIL_TEST].into_iter().for_each(|test| gl.enable(test));
    gl.stencil_op(KEEP, KEEP, INCR);
    paint(&gl, BLUE, 0.5);
    gl.viewport(0, 0, 8, 16);
    paint(&gl, RED, -0.5);
    gl
}

#[test]
fn depth_is_grey_with_its_scale() {
    let picture = scene().depth_image();
    assert_eq!([picture.pixel(0, 0), picture.pixel(15, 0)], [[64, 64, 64, 255], [191, 191, 191, 255]]);
    assert_eq!(picture.range, Some([0.25, 0.75]));
    assert_says(&picture.caption, &["0.0 (dark) to 1.0 (light)"]);
    assert!(decoded(&picture.png()).height() > 16);
}

#[test]
fn stencil_and_overdraw_count_what_reached_each_pixel() {
    for picture in [scene().stencil_image(), scene().overdraw()] {
        assert_eq!(picture.range, Some([1.0, 2.0]));
        assert!(picture.pixel(0, 0)[1] > picture.pixel(15, 0)[1]);
    }
}

#[test]
fn a_wireframe_has_the_edges_and_not_the_inside() {
    let gl = canvas(8, 8);
    shape(&gl, TRIANGLES, RED, 2, &[-0.875, -0.875, 0.875, -0.875, -0.875, 0.875]);
    assert_eq!(
        [(3, 0), (0, 3), (2, 2)].map(|(x, y)| gl.wireframe().pixel(x, y) == WHITE),
        [true, true, false]
    );
}

#[test]
fn a_zoom_repeats_pixels_and_a_checkerboard_shows_through() {
    let zoom = scene().zoom(8, 8, 4);
    assert_eq!((zoom.width(), zoom.pixel(31, 0), zoom.pixel(32, 0)), (64, RED, BLUE));
    let squares = canvas(16, 16).checkerboard();
    assert!(squares.pixel(0, 0) != squares.pixel(8, 0) && squares.pixel(0, 0)[3] == 255);
    assert_eq!(scene().checkerboard().pixel(0, 0), RED);
}
