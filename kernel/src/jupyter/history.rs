//! The cells that this kernel has run, for consoles that recall them.

use serde_json::{Value, json};
use wildmatch::WildMatch;

use super::message::Request;

const SESSION: u32 = 1;

#[derive(Default)]
pub struct History(Vec<(String, Option<String>)>);

impl History {
    /// Also the last execution count.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn add_input(&mut self, code: &str) {
        self.0.push((code.into(), None));
    }

    pub fn add_output(&mut self, text: Option<&str>) {
        if let Some((_, output)) = self.0.last_mut() {
            *output = text.map(Into::into);
        }
    }

    pub fn answer(&self, request: &Request) -> Value {
        let number = |field: &str| request.content[field].as_u64().map(|number| number as usize);
        let mut found: Vec<_> = self.0.iter().zip(1..).collect();
        match request.text("hist_access_type") {
            "range" => {
                let lines = number("start").unwrap_or(0)..number("stop").unwrap_or(usize::MAX);
                found.retain(|(_, line)| lines.contains(line));
            }
            "search" => {
                let pattern = WildMatch::new(request.content["pattern"].as_str().unwrap_or("*"));
                let is_repeated =
                    |code: &str, line: usize| self.0[line..].iter().any(|(later, _)| later == code);
                found.retain(|((code, _), line)| {
                    pattern.matches(code) && !(request.flag("unique", false) && is_repeated(code, *line))
                });
            }
            _ => {}
        }
        let last = &found[found.len().saturating_sub(number("n").unwrap_or(usize::MAX))..];
        let entries = last.iter().map(|((code, output), line)| match request.flag("output", false) {
            true => json!([SESSION, line, [code, output]]),
            false => json!([SESSION, line, code]),
        });
        json!({ "status": "ok", "history": entries.collect::<Vec<_>>() })
    }
}
