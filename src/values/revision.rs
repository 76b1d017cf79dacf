//! Copies recordings with a change to every draw, including the draws of all that they depend on.

use std::collections::HashMap;

use super::draw::{Draw, TransformFeedback, Uniform};
use super::error::Result;
use super::image::{Image, Sampled};
use super::numbers::Numbers;
use super::recording::Recording;
use super::shared::{Id, Shared};
use super::sources::Dependency;
use super::step::Step;
use super::view::View;

type Change<'a> = &'a mut dyn FnMut(&mut Draw, &Recording) -> Result<()>;
type Capture = fn(&Draw, &str) -> Result<Numbers>;

struct Revision<'a> {
    change: Change<'a>,
    capture: Capture,
    recordings: HashMap<Id, Recording>,
    feedbacks: HashMap<Id, Shared<TransformFeedback>>,
}

impl View {
    /// `change` takes each draw with the recording that has it. `capture` fills a buffer from a changed draw's varying.
    pub fn revised(&self, change: Change, capture: Capture) -> Result<View> {
        let mut revision =
            Revision { change, capture, recordings: HashMap::new(), feedbacks: HashMap::new() };
        let mut view = self.clone();
        for recording in view.feedback.iter_mut().flatten().chain([&mut view.recording]) {
            *recording = revision.recording(recording)?;
        }
        for buffer in view.buffer_feedback.iter_mut().flatten() {
            revision.recording(&buffer.pass)?;
            *buffer = revision.feedback(buffer)?;
        }
        Ok(view)
    }
}

impl Revision<'_> {
    fn recording(&mut self, whole: &Recording) -> Result<Recording> {
        for Dependency { recording, base, steps } in whole.dependencies() {
            if self.recordings.contains_key(&recording.id()) {
                continue;
            }
            let mut replay =
                base.map_or_else(|| recording.with_steps([]), |base| self.recordings[&base].clone());
            for step in steps {
                replay = replay.followed_by(self.step(step.clone(), recording)?);
            }
            self.recordings.insert(recording.id(), replay);
        }
        Ok(self.recordings[&whole.id()].clone())
    }

    fn image(&self, image: &Shared<Image>) -> Shared<Image> {
        Image::replaced(image, &|source| self.recordings[&source.id()].clone())
    }

    fn feedback(&mut self, old: &Shared<TransformFeedback>) -> Result<Shared<TransformFeedback>> {
        let pass = &self.recordings[&old.pass.id()];
        let Some((.., draw)) = pass.draws().next().filter(|_| pass.id() != old.pass.id()) else {
            return Ok(old.clone());
        };
        if !self.feedbacks.contains_key(&old.id()) {
            let numbers = (self.capture)(draw, &old.varying)?.share();
            let new = TransformFeedback { pass: pass.clone(), varying: old.varying.clone(), numbers };
            self.feedbacks.insert(old.id(), Shared::new(new));
        }
        Ok(self.feedbacks[&old.id()].clone())
    }

    fn step(&mut self, mut step: Step, recording: &Recording) -> Result<Step> {
        match &mut step {
            Step::Clear(_) => {}
            Step::Blit(blit) => blit.source = self.image(&blit.source),
            Step::Draw(draw) => {
                for uniform in draw.uniforms.values_mut() {
                    if let Uniform::Texture(Sampled { image, .. }) = uniform {
                        *image = self.image(image);
                    }
                }
                self.refill_buffers(draw)?;
                (self.change)(draw, recording)?;
            }
        }
        Ok(step)
    }

    fn refill_buffers(&mut self, draw: &mut Draw) -> Result<()> {
        if draw.attributes.values().all(|attribute| attribute.feedback.is_none()) {
            return Ok(());
        }
        let mut attributes = (*draw.attributes).clone();
        for attribute in attributes.values_mut() {
            if let Some(feedback) = &mut attribute.feedback {
                *feedback = self.feedback(feedback)?;
                attribute.buffer = feedback.numbers.clone();
            }
        }
        draw.attributes = Shared::new(attributes);
        Ok(())
    }
}
