//! A list of steps that shares its start with the lists that it grew from.
//!
//! So a copy costs nothing, and another process is sent only the steps that it lacks.

use std::iter::successors;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::shared::{Id, Shared};
use super::step::Step;

#[derive(Clone, Default)]
pub struct Chain(Option<Shared<Node>>);

#[derive(Serialize, Deserialize)]
struct Node {
    earlier: Option<Shared<Node>>,
    len: usize,
    step: Step,
}

impl Chain {
    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |last| last.len)
    }

    pub fn push(&mut self, step: Step) {
        let len = self.len() + 1;
        self.0 = Some(Shared::new(Node { earlier: self.0.take(), len, step }));
    }

    /// From the last back.
    fn nodes(&self) -> impl Iterator<Item = &Shared<Node>> {
        successors(self.0.as_ref(), |node| node.earlier.as_ref())
    }

    pub fn prefix(&self, len: usize) -> Chain {
        Chain(self.nodes().nth(self.len() - len).cloned())
    }

    /// The steps from this position on, in order.
    pub fn from(&self, position: usize) -> Vec<&Step> {
        let mut steps = Vec::with_capacity(self.len() - position);
        steps.extend(self.nodes().take(self.len() - position).map(|node| &node.step));
        steps.reverse();
        steps
    }

    /// The length and the id of each prefix that is not empty, the longest first.
    pub fn prefixes(&self) -> impl Iterator<Item = (usize, Id)> {
        self.nodes().map(|node| (node.len, node.id()))
    }
}

/// Node by node, as a recursion would overflow the stack.
impl Drop for Node {
    fn drop(&mut self) {
        let mut earlier = self.earlier.take();
        while let Some(mut node) = earlier.and_then(Shared::into_inner) {
            earlier = node.earlier.take();
        }
    }
}

/// The unsent nodes go first and in order, so that each refers only to one that the reader already has.
impl Serialize for Chain {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut unsent: Vec<_> = self.nodes().take_while(|node| node.is_unsent()).collect();
        unsent.reverse();
        (unsent, &self.0).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Chain {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <(Vec<Shared<Node>>, _)>::deserialize(deserializer).map(|(_, last)| Chain(last))
    }
}
