//! Formats a Rust cell's failure, at the user's own lines.

use shaderbook::Error;
use shaderbook::host::{Diagnostic, Fault, QuotedLine};

use super::diagnostic::{CompileError, Place};
use super::glsl_strings;
use super::source_map::{Role, Sources, Span, origin_of_line};
use crate::frontend::Failure;

/// Later errors are mostly echoes of the first.
const MOST_ERRORS: usize = 5;
/// What rustc calls the parts of the kernel's wrapping, and what a user would.
const OWN_NAMES: [(&str, &str); 3] =
    [("`notebook::", "`"), ("crate::notebook::", "crate::"), ("shaderbook::runtime::Reported<0>", "_")];

/// One of rustc's proposals: the new code, or the whole line if it only adds or removes something there.
fn proposal(child: &CompileError, sources: &Sources) -> Option<String> {
    let first = child.places.first()?;
    let (mut line, new) = (sources.quote(first.span, ""), first.replacement.as_deref()?);
    let replaces = !line.span.is_empty() && !new.is_empty();
    if replaces || first.role != Role::Verbatim || new.ends_with('\n') {
        return Some(new.trim().into());
    }
    // From the right, so that the places still to edit stay where they are.
    let mut unedited = line.text.len();
    for place in child.places.iter().rev() {
        let quote = sources.quote(place.span, "");
        if (&quote.source, quote.line) == (&line.source, line.line) && quote.span.end <= unedited {
            line.text.replace_range(quote.span.clone(), place.replacement.as_deref()?);
            unedited = quote.span.start.saturating_sub(1);
        }
    }
    Some(line.text.trim().into())
}

fn compile_error(error: &CompileError, hint: Option<String>, sources: &Sources) -> String {
    // Where the notebook knows what became of a name, rustc's guesses only mislead.
    let is_explained = error.code == "E0425" && hint.is_some();
    let is_users = |place: &Place| {
        place.span.start < place.span.end && !matches!(place.role, Role::Exit(..) | Role::PutBack(_))
    };
    let is_shown = |place: &&Place| place.is_primary || (is_users(place) && !is_explained);
    let quotes =
        error.places.iter().filter(is_shown).map(|place| sources.quote(place.span, &place.label)).collect();
    let mut diagnostic = Diagnostic { message: error.message.clone(), quotes, help: Vec::from_iter(hint) };
    for child in error.children.iter().filter(|_| !is_explained) {
        match (proposal(child, sources), child.places.first()) {
            (Some(code), _) if !child.message.contains(&code) => {
                diagnostic.help.push(format!("{}: `{code}`", child.message))
            }
            (None, Some(place)) if place.role == Role::Verbatim => {
                diagnostic.quotes.push(sources.quote(place.span, &child.message))
            }
            (None, Some(_)) => {}
            _ => diagnostic.help.push(child.message.clone()),
        }
    }
    OWN_NAMES.iter().fold(diagnostic.render(), |text, (ours, plain)| text.replace(ours, plain))
}

pub fn compile_errors(
    errors: &[CompileError],
    hint: impl Fn(&CompileError) -> Option<String>,
    sources: &Sources,
) -> Failure {
    let mut reports: Vec<String> = Vec::new();
    for report in errors.iter().map(|error| compile_error(error, hint(error), sources)) {
        if !reports.contains(&report) {
            reports.push(report);
        }
    }
    if reports.len() > MOST_ERRORS {
        let more = reports.drain(MOST_ERRORS..).count();
        reports.push(format!("… and {more} more"));
    }
    Failure::new("CompileError", reports.join("\n\n"))
}

/// A panic or a failed `?`. `statement` is the one that was running, and `shader` the cell's last error in GLSL.
pub fn fault(fault: &Fault, statement: Option<Span>, shader: Option<&Error>, sources: &Sources) -> String {
    let Fault { reason, location, .. } = fault;
    let place = location.as_ref().and_then(|(file, line)| origin_of_line(file, *line));
    let caller = statement.filter(|statement| !place.is_some_and(|place| statement.contains(place)));
    let mut report = format!("{}{reason}", if reason.starts_with("error") { "" } else { "error: " });
    for (word, span) in ["at", "called from"].into_iter().zip(place.into_iter().chain(caller)) {
        report += &format!("\n  {word} {}: {}", sources.place(span), sources.quote(span, "").text.trim());
    }
    let quoted = shader.filter(|error| reason.contains(&error.to_string())).map(|error| &error.quoted_lines);
    for QuotedLine { number, text: glsl, .. } in quoted.into_iter().flatten() {
        if let Some(span) = glsl_strings::find(*number, glsl.trim(), sources) {
            let cell = sources.quote(span, "");
            report += &format!("\n  the shader's line {number} is line {} of {}", cell.line, cell.source);
        }
    }
    report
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
