//! What the header of a `for` loop tells of its end.

use super::syntax::{Loop, Shader};

/// Within this many steps of zero, a counter neither overflows nor rounds a step away.
const MOST_STEPS: f64 = (1 << 20) as f64;

/// An `int` or a `float` that a loop declares, compares and steps by a number, and that its body leaves alone.
struct Counter<'a> {
    ty: &'a str,
    comparison: &'a str,
    step: f64,
    /// Its start and its bound, if both are plain numbers.
    ends: Option<(f64, f64)>,
}

fn number(words: &[&str]) -> Option<f64> {
    words.concat().parse().ok()
}

impl Shader {
    fn counter(&self, Loop { header, body, .. }: &Loop) -> Option<Counter<'_>> {
        let is_skipped = |word: &str| matches!(word, "(" | ")" | "lowp" | "mediump" | "highp");
        let words: Vec<_> = header.clone().map(|at| self.text(at)).filter(|word| !is_skipped(word)).collect();
        let [[ty @ ("int" | "float"), name, "=", start @ ..], [tested, comparison, bound @ ..], change] =
            words.split(|word| *word == ";").collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let (stepped, step) = match change {
            [stepped, "++"] | ["++", stepped] => (stepped, 1.0),
            [stepped, "--"] | ["--", stepped] => (stepped, -1.0),
            [stepped, "+=", step @ ..] => (stepped, number(step)?),
            [stepped, "-=", step @ ..] => (stepped, -number(step)?),
            _ => return None,
        };
        let is_written =
            self.references_in(body).iter().any(|it| it.is_written && self.text(it.token) == *name);
        let ends = number(start).zip(number(bound));
        (name == tested && name == stepped && !is_written).then_some(Counter { ty, comparison, step, ends })
    }

    /// Roughly how many turns a loop makes, if the numbers in its header bring it to an end.
    pub fn turns(&self, found: &Loop) -> Option<u64> {
        let Counter { comparison, step, ends, .. } = self.counter(found)?;
        let (start, bound) = ends?;
        let nears_bound = matches!((comparison, step > 0.0), ("<" | "<=", true) | (">" | ">=", false));
        let is_small = |number: f64| number.abs() < MOST_STEPS * step.abs().min(1.0);
        let turns = ((bound - start) / step).ceil() as u64 + u64::from(comparison.ends_with('='));
        (nears_bound && [start, bound, step].into_iter().all(is_small)).then_some(turns)
    }

    pub fn always_ends(&self, found: &Loop) -> bool {
        matches!(self.counter(found), Some(Counter { ty: "int", comparison: "<", step: 1.0, .. }))
            || self.turns(found).is_some()
    }
}
