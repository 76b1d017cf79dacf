//! What the header of a `for` loop tells of its end.

use super::syntax::{Loop, Shader};

/// Within this many steps of zero, a counter neither overflows nor rounds a step away.
const MOST_STEPS: f64 = (1 << 20) as f64;
/// What a loop is taken to make if its header does not tell. A ray marcher makes about as many.
const USUAL_TURNS: u64 = 100;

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

/// What an expression such as `i++` or `t -= 0.5` adds to the variable `name`.
fn step_of(name: &str, change: &[&str]) -> Option<f64> {
    match *change {
        [stepped, "++"] | ["++", stepped] if stepped == name => Some(1.0),
        [stepped, "--"] | ["--", stepped] if stepped == name => Some(-1.0),
        [stepped, "+=", ref step @ ..] if stepped == name => number(step),
        [stepped, "-=", ref step @ ..] if stepped == name => number(step).map(|step| -step),
        _ => None,
    }
}

/// The turns that one of a header's tests allows, if it compares a stepped variable with a number.
fn turns_allowed(test: &[&str], first: &[&str], changes: &[&str]) -> Option<u64> {
    let at = test.iter().position(|word| matches!(*word, "<" | "<=" | ">" | ">="))?;
    let (tested, bound) = (&test[..at], number(&test[at + 1..])?);
    let name = tested.iter().find(|word| !matches!(**word, "++" | "--"))?;
    let step = changes.split(|word| *word == ",").chain([tested]).find_map(|change| step_of(name, change))?;
    let start = first.split(|word| *word == ",").find_map(|part| match part {
        [_, own, "=", start @ ..] | [own, "=", start @ ..] if own == name => number(start),
        _ => None,
    });
    // People write 0 as `min(iFrame, 0)`, so that the compiler does not unroll the loop.
    let start = start.or((step > 0.0).then_some(0.0))?;
    Some((((bound - start) / step).ceil() as u64).saturating_add(test[at].ends_with('=').into()))
}

impl Shader {
    /// Without brackets and precisions, and cut at each `;`.
    fn header_parts(&self, found: &Loop) -> Vec<Vec<&str>> {
        let is_skipped = |word: &&str| matches!(*word, "(" | ")" | "lowp" | "mediump" | "highp");
        let words: Vec<_> =
            found.header.clone().map(|at| self.text(at)).filter(|word| !is_skipped(word)).collect();
        words.split(|word| *word == ";").map(Vec::from).collect()
    }

    fn counter(&self, found: &Loop) -> Option<Counter<'_>> {
        let [first, test, change] = &self.header_parts(found)[..] else { return None };
        let ([ty @ ("int" | "float"), name, "=", start @ ..], [tested, comparison, bound @ ..]) =
            (&first[..], &test[..])
        else {
            return None;
        };
        let step = step_of(name, change)?;
        let is_written =
            self.references_in(&found.body).iter().any(|it| it.is_written && self.text(it.token) == *name);
        let ends = number(start).zip(number(bound));
        (name == tested && !is_written).then_some(Counter { ty, comparison, step, ends })
    }

    pub fn always_ends(&self, found: &Loop) -> bool {
        match self.counter(found) {
            Some(Counter { ty: "int", comparison: "<", step: 1.0, .. }) => true,
            Some(Counter { comparison, step, ends: Some((start, bound)), .. }) => {
                let is_small = |number: f64| number.abs() < MOST_STEPS * step.abs().min(1.0);
                matches!((comparison, step > 0.0), ("<" | "<=", true) | (">" | ">=", false))
                    && [start, bound, step].into_iter().all(is_small)
            }
            _ => false,
        }
    }

    /// A guess from the numbers in its header, which only speed may rest on.
    pub fn likely_turns(&self, found: &Loop) -> u64 {
        let [first, tests, changes] = &self.header_parts(found)[..] else { return USUAL_TURNS };
        let allowed =
            tests.split(|word| *word == "&&").filter_map(|test| turns_allowed(test, first, changes));
        allowed.min().unwrap_or(USUAL_TURNS)
    }
}
