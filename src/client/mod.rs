//! Sends requests to the renderer: a thread of this process with the `renderer` feature, else a process of its own.

#[cfg(unix)]
mod kernel;
mod reads;
#[cfg(unix)]
mod remote;

use serde_bytes::ByteBuf;

pub use self::reads::{PixelReader, pixels, read, read_all, read_bands, read_pixel};
use crate::values::draw::Draw;
use crate::values::error::{Error, Result};
use crate::values::image::Image;
use crate::values::interface::Linked;
use crate::values::numbers::Numbers;
use crate::values::protocol::{Encode, Feedback, Link, Request};
use crate::values::shader_text::ShaderText;
use crate::values::shared::Shared;

#[cfg(not(any(unix, feature = "renderer")))]
compile_error!("on this platform shaderbook needs its `renderer` feature");

#[cfg(unix)]
pub use kernel::{ToKernel, ask_kernel, remember_scene, send_scene};
#[cfg(not(feature = "renderer"))]
use remote::exchange;

#[cfg(feature = "renderer")]
fn exchange(request: crate::values::protocol::AnyRequest) -> Result<Vec<u8>> {
    #[cfg(unix)]
    if crate::session::Session::of_kernel().is_some() {
        return remote::exchange(request);
    }
    crate::renderer::answer_here(request)
}

pub fn ask<R: Request>(request: R) -> Result<R::Reply> {
    postcard::from_bytes(&exchange(request.into())?)
        .map_err(|error| Error::new(format!("the renderer's answer could not be read: {error}")))
}

pub fn ask_bytes(request: impl Request<Reply = ByteBuf>) -> Result<Vec<u8>> {
    ask(request).map(ByteBuf::into_vec)
}

pub fn link_program(vertex: ShaderText, fragment: ShaderText, time_limit: f32) -> Result<Shared<Linked>> {
    let interface = ask(Link { vertex: vertex.clone(), fragment: fragment.clone(), time_limit })?;
    Ok(Shared::new(Linked { vertex, fragment, interface }))
}

pub fn transform_feedback(draw: &Draw, varying: &str) -> Result<Numbers> {
    ask(Feedback { draw: Box::new(draw.clone()), varying: varying.into() })
}

pub fn png(image: Shared<Image>) -> Result<Vec<u8>> {
    let mut pngs = ask(Encode { images: vec![image] })?;
    Ok(pngs.pop().unwrap_or_default().into_vec())
}
