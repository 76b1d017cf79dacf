//! rustc's errors, with their places in the user's cells.

use std::iter;

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};

use super::source_map::{Role, Span, origin, read};

pub struct Place {
    pub span: Span,
    pub role: Role,
    pub is_primary: bool,
    pub label: String,
    /// The code that rustc proposes for it.
    pub replacement: Option<String>,
}

#[derive(Default)]
pub struct CompileError {
    /// Such as `E0308`, or empty.
    pub code: String,
    pub message: String,
    /// rustc's long account of the code.
    pub explanation: String,
    pub places: Vec<Place>,
    /// rustc's notes and proposals.
    pub children: Vec<CompileError>,
}

/// The innermost place that is in a cell, and then the macro call that led there.
fn places(span: &DiagnosticSpan) -> Vec<Place> {
    let mut found = iter::successors(Some(span), |span| span.expansion.as_ref().map(|call| &call.span))
        .filter_map(|span| origin(&read(&span.file_name)?, span.byte_start as usize..span.byte_end as usize));
    let Some((inner, role)) = found.next() else { return Vec::new() };
    let call = found.last().filter(|(call, _)| role == Role::Verbatim && !call.contains(inner));
    let (label, replacement) = (span.label.clone().unwrap_or_default(), span.suggested_replacement.clone());
    let call = call.map(|(span, role)| Place {
        span,
        role,
        is_primary: false,
        label: "in this macro call".into(),
        replacement: None,
    });
    iter::once(Place { span: inner, role, is_primary: span.is_primary, label, replacement })
        .chain(call)
        .collect()
}

impl CompileError {
    fn of(diagnostic: &Diagnostic) -> CompileError {
        let mut places: Vec<_> = diagnostic.spans.iter().flat_map(places).collect();
        places.sort_by_key(|place| !place.is_primary);
        // A note that points into the library says nothing without its quote.
        let children = diagnostic.children.iter().map(|child| (child, CompileError::of(child)));
        let children = children.filter(|(child, ours)| {
            child.level == DiagnosticLevel::Help || child.spans.is_empty() || !ours.places.is_empty()
        });
        CompileError {
            code: diagnostic.code.as_ref().map_or_default(|code| code.code.clone()),
            explanation: diagnostic
                .code
                .as_ref()
                .and_then(|code| code.explanation.clone())
                .unwrap_or_default(),
            message: diagnostic.message.clone(),
            places,
            children: children.map(|(_, ours)| ours).collect(),
        }
    }

    /// From rustc's JSON lines.
    pub fn all_in(log: &str) -> Vec<CompileError> {
        let diagnostics = log.lines().filter_map(|line| serde_json::from_str::<Diagnostic>(line).ok());
        let errors =
            diagnostics.filter(|one| matches!(one.level, DiagnosticLevel::Error | DiagnosticLevel::Ice));
        let mut errors: Vec<_> = errors.map(|error| CompileError::of(&error)).collect();
        // rustc's last error only gives the number of errors.
        errors.truncate(errors.len().saturating_sub(1).max(1));
        errors.extend(
            errors
                .is_empty()
                .then(|| CompileError { message: format!("rustc failed: {log}"), ..Default::default() }),
        );
        errors
    }

    pub fn is_at(&self, role: &Role) -> bool {
        self.places.iter().any(|place| place.is_primary && place.role == *role)
    }

    pub fn touches(&self, span: Span) -> bool {
        self.places.iter().any(|place| span.contains(place.span))
    }
}
