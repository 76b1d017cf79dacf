use std::fs;
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::{ExtendedColorType, ImageEncoder};
use png::{BitDepth, ColorType};

use crate::support::*;

/// The texels of a file, from v = 0 on.
fn texels(path: &Path) -> Canvas {
    let image = load_texture(path);
    let gl = canvas(image.width(), image.height());
    gl.use_program(&gl.program(
        COVER,
        fragment("uniform sampler2D image;", "color = texelFetch(image, ivec2(gl_FragCoord), 0);"),
    ));
    gl.uniform("image", &image);
    cover(&gl).clone()
}

#[test]
fn grey_palette_and_16_bit_pngs_load_as_rgba() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("画像 1.PNG");
    let cases: [(_, _, &[u8], _); 4] = [
        (ColorType::Grayscale, BitDepth::Eight, &[51, 204], [[51, 51, 51, 255], [204, 204, 204, 255]]),
        (
            ColorType::GrayscaleAlpha,
            BitDepth::Eight,
            &[51, 102, 204, 0],
            [[51, 51, 51, 102], [204, 204, 204, 0]],
        ),
        (ColorType::Indexed, BitDepth::One, &[0x80, 0], [BLUE, [255, 0, 0, 128]]),
        (
            ColorType::Rgb,
            BitDepth::Sixteen,
            &[255, 255, 0, 255, 51, 51, 0, 0, 102, 0, 0, 0],
            [[255, 0, 51, 255], [0, 102, 0, 255]],
        ),
    ];
    for (color, depth, data, top_then_bottom) in cases {
        let mut encoder = png::Encoder::new(fs::File::create(&path).unwrap(), 1, 2);
        encoder.set_color(color);
        encoder.set_depth(depth);
        if color == ColorType::Indexed {
            encoder.set_palette(&[255, 0, 0, 0, 0, 255][..]);
            encoder.set_trns(&[128][..]);
        }
        encoder.write_header().unwrap().write_image_data(data).unwrap();
        assert_eq!(texels(&path).pixels(), top_then_bottom.concat(), "{color:?}");
    }
}

#[test]
fn a_jpeg_is_turned_as_its_exif_says() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("PHOTO.JPG");
    let mut encoder = JpegEncoder::new_with_quality(fs::File::create(&path).unwrap(), 100);
    // Orientation 6: a quarter turn clockwise, which brings the left side to the top.
    encoder
        .set_exif_metadata(b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0".to_vec())
        .unwrap();
    let white_then_black = [[255; 8], [0; 8]].concat().repeat(8);
    encoder.write_image(&white_then_black, 16, 8, ExtendedColorType::L8).unwrap();
    let gl = texels(&path);
    assert_eq!((gl.width(), gl.height()), (8, 16));
    gl.assert_pixel(4, 2, WHITE);
    gl.assert_pixel(4, 13, BLACK);
}

#[test]
fn a_missing_or_damaged_file_is_an_error_that_names_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    assert_says(try_load_texture(&path).unwrap_err(), &["a.png", "cannot read"]);
    fs::write(&path, "<html>").unwrap();
    assert_says(try_load_texture(&path).unwrap_err(), &["a.png", "not a PNG, JPEG"]);
    fs::write(&path, &filled(64, RED).png()[..60]).unwrap();
    assert_says(try_load_texture(&path).unwrap_err(), &["a.png", "damaged"]);
}

#[test]
fn a_failed_save_leaves_the_old_file_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("picture.png");
    filled(2, RED).save(&path);
    let endless = prepared(2, "", "color = vec4(1);");
    endless.bind_framebuffer(&endless.framebuffer_with(2, 2, &[]));
    assert_says(endless.try_save(&path).unwrap_err(), &["no colour buffer"]);
    assert_says(
        filled(2, BLUE).try_save(folder.path().join("no/picture.png")).unwrap_err(),
        &["Create its folder"],
    );
    assert_says(filled(2, BLUE).try_save(path.with_extension("jpg")).unwrap_err(), &[".png"]);
    assert_eq!(decoded(&fs::read(&path).unwrap())[(0, 0)].0, RED);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_reader_never_sees_half_a_save() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("picture.png");
    let noise = prepared(256, "", "color = vec4(fract(sin(uv.xyx * uv.yxx * 999.0) * 999.0), 1);");
    cover(&noise).save(&path);
    let whole = fs::read(&path).unwrap();
    std::thread::scope(|scope| {
        let saver = scope.spawn(|| (0..20).for_each(|_| noise.save(&path)));
        while !saver.is_finished() {
            assert!(fs::read(&path).unwrap() == whole);
        }
    });
}

#[test]
fn a_gamma_chunk_is_obeyed_unless_the_file_is_data() {
    let file = tempfile::Builder::new().suffix(".png").tempfile().unwrap();
    let mut encoder = png::Encoder::new(&file, 1, 1);
    encoder.set_source_gamma(png::ScaledFloat::new(1.0));
    encoder.write_header().unwrap().write_image_data(&[128]).unwrap();
    // Half the light is 188 in sRGB.
    texels(file.path()).assert_pixel(0, 0, [188, 188, 188, 255]);
    let gl = prepared(1, "uniform sampler2D image;", "color = texture(image, uv);");
    gl.uniform("image", load_data_texture(&file));
    assert_eq!(cover(&gl).pixel(0, 0), [128, 128, 128, 255]);
}

#[test]
fn other_formats_load_by_their_contents_and_floats_stay_floats() {
    let folder = tempfile::tempdir().unwrap();
    let (saved, misnamed) =
        (|extension| folder.path().join("picture").with_extension(extension), folder.path().join("a.png"));
    for extension in ["webp", "gif", "bmp", "tga"] {
        image::RgbaImage::from_raw(1, 2, [RED, BLUE].concat()).unwrap().save(saved(extension)).unwrap();
        fs::rename(saved(extension), &misnamed).unwrap();
        assert_eq!(texels(&misnamed).pixels(), [RED, BLUE].concat(), "{extension}");
    }
    for extension in ["hdr", "exr"] {
        image::Rgb32FImage::from_raw(1, 2, vec![96.0, 2.0, 0.5, 0.0, 0.25, 0.0])
            .unwrap()
            .save(saved(extension))
            .unwrap();
        let light = load_texture(saved(extension)).generate_mipmap();
        assert_eq!([0, 1].map(|y| light.float_pixel(0, y)), [[96.0, 2.0, 0.5, 1.0], [0.0, 0.25, 0.0, 1.0]]);
        let whole = fs::read(saved(extension)).unwrap();
        fs::write(&misnamed, &whole[..whole.len() - 6]).unwrap();
        assert_refuses(|| load_texture(&misnamed), &["a.png", "damaged"]);
    }
    fs::write(&misnamed, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 20000 +X 20000\n").unwrap();
    assert_refuses(|| load_texture(&misnamed), &["20000×20000", "8192"]);
    fs::File::create(&misnamed).unwrap().set_len(1 << 30).unwrap();
    assert_refuses(|| load_texture(&misnamed), &["512 MiB"]);
}
