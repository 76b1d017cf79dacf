use crate::support::*;

#[test]
fn pixel_and_depth_assertions_give_both_values() {
    let gl = filled(4, RED);
    gl.assert_pixel(0, 0, [254, 1, 0, 255]);
    assert_refuses(
        || gl.assert_pixel(1, 2, [253, 0, 0, 255]),
        &["(1, 2)", "(255, 0, 0, 255)", "(253, 0, 0, 255)"],
    );
    assert_refuses(|| gl.assert_depth(1, 2, 0.5), &["1.0", "0.5"]);
}

#[test]
fn a_reference_must_exist_and_match_within_the_tolerance() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("red.png");
    assert_refuses(|| filled(8, RED).assert_matches(&path), &["missing", "SHADERBOOK_UPDATE=1"]);
    image::RgbaImage::from_pixel(8, 8, RED.into()).save(&path).unwrap();
    filled(8, [254, 0, 0, 255]).assert_matches(&path);
    filled(8, [250, 0, 0, 255]).assert_matches_within(&path, 5, 0);
    assert_refuses(|| filled(4, RED).assert_matches(&path), &["4×4", "8×8"]);
    assert_refuses(|| filled(8, BLUE).assert_matches(&path), &["64 pixels", "red.diff.png"]);
    let report = image::open(folder.path().join("red.diff.png")).unwrap().into_rgba8();
    assert_eq!([RED, BLUE].map(|color| report.pixels().filter(|pixel| pixel.0 == color).count()), [64, 64]);
}

#[test]
fn an_exercise_is_not_attempted_wrong_or_right() {
    let target = filled(8, RED);
    let verdicts = [canvas(8, 8), filled(8, BLUE), filled(4, RED), filled(8, RED)]
        .map(|answer| check(&answer, &target).verdict);
    assert_eq!(verdicts, [Verdict::NotAttempted, Verdict::Wrong, Verdict::Wrong, Verdict::Right]);
    check(&target, &target).strict();
    assert_refuses(|| check(filled(8, BLUE), &target).strict(), &["not solved", "64 pixels"]);
    assert_refuses(|| check(canvas(8, 8), &target).strict(), &["Not attempted"]);
}

#[test]
fn a_target_may_be_a_file_even_of_a_translucent_picture() {
    let folder = tempfile::tempdir().unwrap();
    let (path, glowing) = (folder.path().join("target.png"), [200, 40, 0, 100]);
    assert_refuses(|| check(canvas(8, 8), "missing.png"), &["cannot read", "missing.png"]);
    let half_of = |color| {
        let gl = canvas(8, 8);
        shape(&gl, TRIANGLES, color, 2, &[-1.0, -1.0, 1.0, -1.0, -1.0, 0.0]);
        gl
    };
    half_of(glowing).save(&path);
    let verdicts = [canvas(8, 8), half_of(RED), half_of(glowing)].map(|answer| check(answer, &path).verdict);
    assert_eq!(verdicts, [Verdict::NotAttempted, Verdict::Wrong, Verdict::Right]);
}
