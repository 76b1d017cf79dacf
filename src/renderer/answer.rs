//! Does what each request asks.

use serde_bytes::ByteBuf;

use super::codecs::parallel::POOL;
use super::codecs::png::{self, Bitmap};
use super::codecs::{animation, decode::decode, sheet::sheet, video};
use super::gpu::Gpu;
use super::shader::Checker;
use super::{models, page, trace};
use crate::values::error::Result;
use crate::values::image::Image;
use crate::values::protocol::*;
use crate::values::recording::Recording;
use crate::values::shared::{Shared, to_bytes};

/// Does not compile unless `work` gives the request's own type of reply.
fn reply<R: Request>(request: &R, work: impl FnOnce(&R) -> Result<R::Reply>) -> Result<Vec<u8>> {
    work(request).map(|reply| to_bytes(&reply))
}

fn started(gpu: &mut Option<Result<Gpu>>) -> Result<&mut Gpu> {
    gpu.get_or_insert_with(Gpu::new).as_mut().map_err(|error| error.clone())
}

pub struct Renderer {
    checker: Checker,
    /// Made at the first request that needs GL.
    gpu: Option<Result<Gpu>>,
}

impl Renderer {
    pub fn new() -> Renderer {
        Renderer { checker: Checker::new(), gpu: None }
    }

    fn gpu(&mut self) -> Result<&mut Gpu> {
        started(&mut self.gpu)
    }

    pub fn answer(&mut self, request: &AnyRequest) -> Result<Vec<u8>> {
        let answer = self.dispatch(request);
        let Some(Ok(gpu)) = &mut self.gpu else { return answer };
        let checked = gpu.check_errors();
        if gpu.is_lost {
            self.gpu = None;
        }
        answer.and_then(|answer| checked.map(|()| answer))
    }

    fn dispatch(&mut self, request: &AnyRequest) -> Result<Vec<u8>> {
        match request {
            AnyRequest::Info(request) => reply(request, |_| {
                Ok(RendererInfo { loop_limit: self.gpu()?.loop_limit()?, ..self.gpu()?.info.clone() })
            }),
            AnyRequest::Compile(request) => {
                reply(request, |Compile { shader, time_limit }| self.checker.uniforms(shader, *time_limit))
            }
            AnyRequest::Link(request) => reply(request, |Link { vertex, fragment, time_limit }| {
                self.checker.link(vertex, fragment, *time_limit)
            }),
            AnyRequest::Instrument(request) => reply(request, |request| self.checker.instrument(request)),
            AnyRequest::ReadLevel(request) => reply(request, |request| self.gpu()?.read_level(request)),
            AnyRequest::EncodeTexels(request) => {
                reply(request, |EncodeTexels { pixels }| Ok(png::of_texels(pixels)?.into()))
            }
            AnyRequest::Trace(request) => {
                reply(request, |request| trace::trace(request, &mut self.checker, started(&mut self.gpu)?))
            }
            AnyRequest::ReadSamples(request) => {
                reply(request, |ReadSamples { recording }| self.gpu()?.read_samples(recording))
            }
            AnyRequest::Render(request) => {
                reply(request, |Render { recordings }| self.gpu()?.cache_results(recordings))
            }
            AnyRequest::Read(request) => reply(request, |Read { recording, attachment, rect }| {
                self.gpu()?.read(recording, *attachment, *rect)
            }),
            AnyRequest::Show(request) => reply(request, |Show { recording }| self.show(recording)),
            AnyRequest::Count(request) => {
                reply(request, |Count { recording }| self.gpu()?.count_samples(recording))
            }
            AnyRequest::Time(request) => {
                reply(request, |Time { recording, first_step }| self.gpu()?.time(recording, *first_step))
            }
            AnyRequest::Capture(request) => {
                reply(request, |Capture { draw, most, varyings }| self.gpu()?.capture(draw, *most, *varyings))
            }
            AnyRequest::Feedback(request) => {
                reply(request, |Feedback { draw, varying }| self.gpu()?.transform_feedback(draw, varying))
            }
            AnyRequest::Encode(request) => reply(request, |Encode { images }| self.encode(images)),
            AnyRequest::Decode(request) => {
                reply(request, |Decode { file, convert_colors }| decode(file, *convert_colors))
            }
            AnyRequest::ReadModel(request) => {
                reply(request, |ReadModel { path }| models::read(path.as_ref()))
            }
            AnyRequest::Sheet(request) => reply(request, |Sheet { tiles, columns }| {
                let sizes: Vec<_> =
                    tiles.iter().map(|(label, image)| (label.as_str(), image.size())).collect();
                Ok(png::encode(&sheet(&sizes, *columns, |at| self.bitmap(&tiles[at].1))?)?.into())
            }),
            AnyRequest::Animate(request) => reply(request, |Animate { frames, fps, format }| {
                let frames = &animation::of_one_color_type(frames)?;
                match format {
                    AnimationFormat::Apng => animation::apng(frames, *fps),
                    AnimationFormat::Gif => animation::gif(frames, *fps),
                    AnimationFormat::Mp4 => video::encode(frames, *fps, false),
                    AnimationFormat::Webm => video::encode(frames, *fps, true),
                }
                .map(ByteBuf::from)
            }),
            AnyRequest::Page(request) => reply(request, |Page { panel, still }| {
                page::html(panel, still, &mut |recording, attachment| {
                    self.gpu()?.read(recording, attachment, recording.format.rect())
                })
            }),
        }
    }

    fn bitmap(&mut self, image: &Image) -> Result<Bitmap> {
        let mut read = |recording: &Recording, attachment| {
            self.gpu()?.read(recording, attachment, recording.format.rect())
        };
        let pixels = image.pixels(&mut read)?.into_owned();
        Ok(Bitmap {
            width: pixels.size[0],
            height: pixels.size[1] * pixels.size[2],
            rgba: pixels.into_rgba(),
        })
    }

    fn show(&mut self, recording: &Recording) -> Result<Shown> {
        let bitmap = self.bitmap(&recording.picture())?;
        let (stats, nan_pixel) = self.gpu()?.stats(recording)?;
        let (pixels, is_opaque) = (bitmap.pixels(), bitmap.is_opaque());
        let has_alpha = !is_opaque && !recording.format.holds_integers();
        let is_hidden = |pixel: &&[u8; 4]| (1..1 << 24).contains(&u32::from_le_bytes(**pixel));
        Ok(Shown {
            png: png::encode(&bitmap)?.into(),
            stats,
            nan_pixel,
            is_one_color: pixels[1..] == pixels[..pixels.len() - 1],
            is_transparent: has_alpha && pixels.iter().all(|pixel| pixel[3] == 0),
            hidden_by_alpha: if has_alpha { pixels.iter().filter(is_hidden).count() } else { 0 },
        })
    }

    /// Each picture is encoded while the next one renders.
    fn encode(&mut self, images: &[Shared<Image>]) -> Result<Vec<ByteBuf>> {
        let mut pngs = vec![Ok(Vec::new()); images.len()];
        POOL.in_place_scope(|scope| -> Result<()> {
            for (image, png) in images.iter().zip(&mut pngs) {
                let bitmap = self.bitmap(image)?;
                scope.spawn(move |_| *png = png::encode(&bitmap));
            }
            Ok(())
        })?;
        pngs.into_iter().map(|png| png.map(ByteBuf::from)).collect()
    }
}
