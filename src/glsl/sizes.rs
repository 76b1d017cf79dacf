//! Measures code in tokens, with every call inlined as drivers do. A call counts as its largest overload.

use std::collections::HashMap;
use std::ops::Range;

use super::syntax::{Loop, Shader};

/// What a loop is taken to make if its header does not tell. A ray marcher makes about as many.
const USUAL_TURNS: u64 = 100;

struct Sizes<'a> {
    shader: &'a Shader,
    /// The bodies of the functions with one name and one number of parameters.
    overloads: HashMap<(&'a str, usize), Vec<&'a Range<usize>>>,
    /// How many times a loop's body counts.
    turns: fn(&Shader, &Loop) -> u64,
    known: HashMap<usize, u64>,
}

impl Sizes<'_> {
    fn new(shader: &Shader, turns: fn(&Shader, &Loop) -> u64) -> Sizes<'_> {
        let mut overloads = HashMap::<_, Vec<_>>::new();
        for function in &shader.functions {
            overloads
                .entry((shader.text(function.name), function.writes.len()))
                .or_default()
                .extend(&function.body);
        }
        Sizes { shader, overloads, turns, known: HashMap::new() }
    }

    fn of(&mut self, code: &Range<usize>) -> u64 {
        if let Some(size) = self.known.get(&code.start) {
            return *size;
        }
        // One overload may call another, which looks like recursion here.
        self.known.insert(code.start, 0);
        let (shader, mut size) = (self.shader, code.len() as u64);
        for call in shader.calls_in(code) {
            let bodies = self.overloads.get(&(shader.text(call.name), call.argument_count)).cloned();
            size = size
                .saturating_add(bodies.into_iter().flatten().map(|body| self.of(body)).max().unwrap_or(0));
        }
        for found in shader.loops_in(code) {
            let further_turns = (self.turns)(shader, found).saturating_sub(1);
            size = size.saturating_add(self.of(&found.body).saturating_mul(further_turns));
        }
        self.known.insert(code.start, size);
        size
    }
}

impl Shader {
    fn loops_in(&self, tokens: &Range<usize>) -> &[Loop] {
        let before = |at: usize| self.loops.partition_point(|found| found.tokens.end < at);
        &self.loops[before(tokens.start + 1)..before(tokens.end)]
    }

    /// Gives the tokens that a driver has to compile for some code.
    pub fn inlined_sizes(&self) -> impl FnMut(&Range<usize>) -> u64 {
        let mut sizes = Sizes::new(self, |_, _| 1);
        move |code| sizes.of(code)
    }

    /// Roughly how many tokens one run of `main` goes through.
    pub fn executed_size(&self) -> u64 {
        let likely_turns = |shader: &Shader, found: &Loop| shader.turns(found).unwrap_or(USUAL_TURNS);
        self.function_body("main").map_or(0, |main| Sizes::new(self, likely_turns).of(&main))
    }
}
