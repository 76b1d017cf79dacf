//! Words a Rust cell's failure, at the cell's own line.

use evcxr::CompilationError;
use shaderbook::host::{Diagnostic, Quote};

use super::generated::line_in_cell;

/// Later errors are mostly echoes of the first.
const MOST_ERRORS: usize = 5;

fn compile_error(error: &CompilationError, cell: &str) -> String {
    let mut diagnostic = Diagnostic { message: error.message(), ..Diagnostic::default() };
    let mut places: Vec<_> = error.spanned_messages().iter().collect();
    places.sort_by_key(|place| !place.is_primary);
    for place in places {
        let Some((span, text)) =
            place.span.and_then(|span| Some((span, cell.lines().nth(span.start_line - 1)?)))
        else {
            diagnostic.help.extend(
                Some(place.label.clone())
                    .filter(|label| !label.is_empty() && !label.ends_with(&diagnostic.message)),
            );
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
            label: place.label.clone(),
        });
    }
    let notes = error.json["children"]
        .as_array()
        .into_iter()
        .flatten()
        .filter(|child| child["level"] == "note" && child["spans"][0].is_null());
    diagnostic.help.extend(notes.filter_map(|note| note["message"].as_str().map(String::from)));
    diagnostic.help.extend(error.help().into_iter().chain(error.evcxr_extra_hint().map(Into::into)));
    diagnostic.render()
}

pub fn compile_errors(errors: &[CompilationError], cell: &str) -> String {
    let mut reports: Vec<_> = errors
        .iter()
        .filter(|error| error.level() != "failure-note")
        .map(|error| compile_error(error, cell))
        .collect();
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
