use std::io::Cursor;

use image::AnimationDecoder;
use image::codecs::{gif::GifDecoder, png::PngDecoder};

use crate::support::*;

#[test]
fn a_sweep_takes_each_picture_at_once_and_labels_it() {
    let gl = canvas(32, 32);
    let grid = sweep([RED, GREEN, BLUE], |color| {
        paint(&gl, color, 0.0);
        &gl
    });
    assert_eq!(
        grid.tiles.iter().map(|tile| tile.picture.pixel(0, 0)).collect::<Vec<_>>(),
        [RED, GREEN, BLUE]
    );
    let sheet = decoded(&grid.png());
    let first_column = |color| {
        sheet.enumerate_pixels().filter(|(.., pixel)| pixel.0 == color).map(|(x, ..)| x).min().unwrap()
    };
    assert!(first_column(RED) < first_column(GREEN) && first_column(GREEN) < first_column(BLUE));
    assert_eq!(sheet.pixels().filter(|pixel| pixel.0 == GREEN).count(), 32 * 32);
}

#[test]
fn two_parameters_make_rows_and_columns_of_numbers_or_constants() {
    let grid = sweep2([LESS, GREATER], [0.1 + 0.2, 1.0], |_, _| canvas(8, 8)).named("func, z");
    let labels: Vec<_> = grid.tiles.iter().map(|tile| &*tile.label).collect();
    assert_eq!(
        labels,
        [
            "func = LESS\nz = 0.3",
            "func = LESS\nz = 1.0",
            "func = GREATER\nz = 0.3",
            "func = GREATER\nz = 1.0"
        ]
    );
    assert_eq!(side_by_side([("a", filled(8, RED)), ("b", filled(4, BLUE))]).to_string(), "pictures: a | b");
}

#[test]
fn an_animation_plays_its_frames_in_time_as_png_and_gif() {
    let mut times = Vec::new();
    let animation = animate_at(10, 20, |t| {
        times.push(t);
        filled(8, [(t * 100.0).round() as u8, 0, 0, 255])
    });
    assert_eq!(times, (0..20).map(|frame| frame as f32 / 10.0).collect::<Vec<_>>());
    let png = PngDecoder::new(Cursor::new(animation.png())).unwrap().apng().unwrap().into_frames();
    let gif = GifDecoder::new(Cursor::new(animation.gif())).unwrap().into_frames();
    for frames in [png, gif] {
        let frames = frames.collect_frames().unwrap();
        assert_eq!(
            frames.iter().map(|frame| frame.buffer()[(3, 3)][0]).collect::<Vec<_>>(),
            (0..20).map(|frame| frame * 10).collect::<Vec<_>>()
        );
        assert!(frames.iter().all(|frame| std::time::Duration::from(frame.delay()).as_millis() == 100));
    }
}

#[test]
fn an_animation_may_have_opaque_and_transparent_frames() {
    for alphas in [[255, 255], [255, 0], [0, 255]] {
        let animation = animate_at(1, 2, |t| {
            let gl = filled(2, [0, 0, 0, alphas[t as usize]]);
            gl.enable(SCISSOR_TEST);
            gl.scissor(0, 1, 2, 1);
            gl.clear_color(1, 0, 0, 1);
            gl.clear(COLOR);
            gl
        });
        let frames = PngDecoder::new(Cursor::new(animation.png())).unwrap().apng().unwrap().into_frames();
        let columns = frames.map(|frame| [0, 1].map(|y| frame.as_ref().unwrap().buffer()[(0, y)].0));
        assert_eq!(columns.collect::<Vec<_>>(), alphas.map(|alpha| [RED, [0, 0, 0, alpha]]));
    }
}

#[test]
fn frames_of_two_sizes_are_refused() {
    assert_refuses(|| animate(2, |t| canvas(if t == 0.0 { 4 } else { 5 }, 4)), &["frame 1 is 5×4", "4×4"]);
}

#[test]
fn a_fast_animation_keeps_its_length_in_delays_that_browsers_honour() {
    for (fps, count) in [(60, 30), (120, 60), (240, 121)] {
        let animation = animate_at(fps, count, |_| canvas(1, 1));
        let png = PngDecoder::new(Cursor::new(animation.png())).unwrap().apng().unwrap().into_frames();
        for frames in [png, GifDecoder::new(Cursor::new(animation.gif())).unwrap().into_frames()] {
            let delays: Vec<_> =
                frames.map(|frame| std::time::Duration::from(frame.unwrap().delay()).as_secs_f64()).collect();
            assert!(delays.iter().all(|delay| *delay >= 0.011), "{delays:?}");
            assert!(
                (delays.iter().sum::<f64>() - f64::from(count) / f64::from(fps)).abs() < 0.006,
                "{delays:?}"
            );
        }
    }
}
