//! Words a Rust cell's failure, at the cell's own line.

use evcxr::CompilationError;
use serde_json::Value;
use shaderbook::host::{Diagnostic, Quote};

use super::generated::line_in_cell;
use super::hints::{self, Unavailable};

/// Later errors are mostly echoes of the first.
const MOST_ERRORS: usize = 5;

/// One of rustc's notes, with any code that it proposes.
fn advice(child: &Value) -> Option<String> {
    let message = child["message"].as_str()?;
    let proposed = child["spans"][0]["suggested_replacement"]
        .as_str()
        .map(str::trim)
        .filter(|code| !code.is_empty() && !message.contains(code));
    let is_of_use = child["level"] == "help" || child["spans"][0].is_null();
    is_of_use.then(|| proposed.map_or(message.into(), |code| format!("{message}: `{code}`")))
}

fn compile_error(error: &CompilationError, cell: &str, unavailable: &Unavailable) -> String {
    let mut diagnostic = Diagnostic { message: error.message(), ..Diagnostic::default() };
    let mut places: Vec<_> = error.spanned_messages().iter().collect();
    places.sort_by_key(|place| !place.is_primary);
    for place in places {
        // evcxr labels a bare place with the message.
        let label = Some(place.label.clone())
            .filter(|label| !label.is_empty() && !label.contains(&diagnostic.message));
        let Some((span, text)) =
            place.span.and_then(|span| Some((span, cell.lines().nth(span.start_line - 1)?)))
        else {
            diagnostic.help.extend(label);
            continue;
        };
        let byte = |column: usize| text.char_indices().nth(column - 1).map_or(text.len(), |(byte, _)| byte);
        let end = if span.end_line == span.start_line { byte(span.end_column) } else { text.len() };
        let (line, span) = (span.start_line, byte(span.start_column).min(end)..end);
        diagnostic.quotes.push(Quote {
            source: "this cell".into(),
            line,
            text: text.into(),
            span,
            label: label.unwrap_or_default(),
        });
    }
    diagnostic.help.extend(hints::hint(error, unavailable));
    diagnostic.help.extend(error.json["children"].as_array().into_iter().flatten().filter_map(advice));
    diagnostic.help.extend(error.evcxr_extra_hint().map(Into::into));
    diagnostic.render()
}

pub fn compile_errors(errors: &[CompilationError], cell: &str, unavailable: &Unavailable) -> String {
    if hints::is_stray_glsl(cell) {
        return "error: this looks like GLSL in a Rust cell\n  = help: make `%%shader` the cell's first line"
            .into();
    }
    // rustc blames evcxr's own code for a bracket that the cell leaves open.
    let open = cell.parse::<proc_macro2::TokenStream>().err().map(|error| error.span().start());
    if let Some((at, text)) = open.and_then(|at| Some((at, cell.lines().nth(at.line - 1)?)))
        && let Some((start, bracket @ ('(' | '[' | '{'))) = text.char_indices().nth(at.column)
    {
        let quote = Quote { span: start..start + 1, ..Quote::of_line("this cell".into(), at.line, text) };
        return Diagnostic {
            message: format!("this `{bracket}` is never closed"),
            quotes: vec![quote],
            help: Vec::new(),
        }
        .render();
    }
    let errors = errors.iter().filter(|error| error.level() != "failure-note");
    let mut reports: Vec<_> = errors.map(|error| compile_error(error, cell, unavailable)).collect();
    reports.dedup();
    if reports.len() > MOST_ERRORS {
        let more = reports.drain(MOST_ERRORS..).count();
        reports.push(format!("… and {more} more"));
    }
    reports.join("\n\n")
}

/// A panic or a failed `?`, with `place` as the generated `source` knows it.
pub fn run_time_error(place: &str, reason: &str, source: &str, cell: &str) -> String {
    let line =
        place.strip_prefix("src/lib.rs:").and_then(|line| line_in_cell(source, line.parse().ok()?, cell));
    let at = match line {
        Some((_, Some(number))) => {
            format!("\n  at line {number}: {}", cell.lines().nth(number - 1).unwrap_or("").trim())
        }
        Some((code, None)) if !code.contains("evcxr_") => format!("\n  in an earlier cell, at: {code}"),
        _ => String::new(),
    };
    format!("{}{reason}{at}", if reason.starts_with("error") { "" } else { "error: " })
}

/// evcxr's account of how the runner ended, in the user's terms.
pub fn crash(status: &str) -> String {
    let status = status.rsplit("status: ").next().unwrap_or(status).trim();
    let cause = match status {
        _ if status.contains("SIGSEGV") => format!(
            "crashed ({status}). A stack overflow does that: look for endless recursion or a huge array"
        ),
        _ if status.contains("SIGKILL") => {
            format!("was killed ({status}), perhaps for using too much memory")
        }
        _ if status.contains("SIG") => format!("aborted ({status})"),
        _ => format!("ended its process, with exit status {status}"),
    };
    format!("error: the cell {cause}")
}

pub fn lost_variables(names: &[String]) -> String {
    match names {
        [] => String::new(),
        _ => format!(
            "\nThese variables were lost: {}. Run their cells again. Functions, types and GLSL cells are kept.",
            names.join(", ")
        ),
    }
}
