//! Finds a run's first infinity, its first NaN and its first undefined operation, and puts them in words.

use super::execution::{Entry, Execution};
use super::operations::Risky;
use super::signatures::Field;
use super::sites::Role;
use crate::display::text;
use crate::values::error::Result;
use crate::values::trace::Fault;

/// Each with the index of its entry.
pub struct Faults {
    /// Only if it comes before any NaN.
    infinity: Option<(usize, Fault)>,
    nan: Option<(usize, Fault)>,
    undefined: Option<(usize, Fault)>,
}

type Test = fn(&f64) -> bool;
/// Runs the shader again, and also logs the variables that this site reads.
type Rerun<'a> = &'a mut dyn FnMut(usize) -> Result<Execution>;

pub fn written(field: &Field) -> String {
    text::glsl_value(field.ty, &field.values, text::float)
}

/// Its fields, or only its result if it is an operation.
fn results<'a>(execution: &'a Execution, entry: &Entry) -> Vec<Field<'a>> {
    let mut fields = execution.fields(entry);
    match execution.site(entry).role {
        Role::Operation => fields.split_off(fields.len() - 1),
        Role::Operand | Role::Result => Vec::new(),
        _ => fields,
    }
}

fn first(execution: &Execution, is_wanted: Test) -> Option<usize> {
    let has_it = |entry| results(execution, entry).iter().any(|field| field.values.iter().any(is_wanted));
    execution.entries.iter().position(has_it)
}

/// The function and the running loops, in words.
fn surroundings(execution: &Execution, entry: &Entry) -> String {
    let (source, own) = (&execution.sites.source, execution.site(entry).line());
    let ancestry = || execution.ancestry(entry.scope);
    let function = ancestry().find_map(|scope| execution.region(scope)?.function.as_ref());
    let turns = ancestry().filter(|scope| execution.is_turn(*scope)).filter_map(|scope| {
        let (name, line) = source.place_seen_later(*execution.region(scope)?.lines.start());
        let elsewhere =
            if name == source.place_seen_later(own).0 { String::new() } else { format!(" of {name}") };
        Some(format!(", in turn {} of the loop at line {line}{elsewhere}", execution.scopes[scope].number))
    });
    function.map(|name| format!(", in `{name}`")).into_iter().chain(turns).collect()
}

/// The variables that a statement read as it made its first such value, with their names.
fn variables_read(rerun: &Execution, site: usize, is_wanted: Test) -> Vec<(String, Vec<f64>)> {
    let Some(at) = first(rerun, is_wanted).filter(|at| rerun.entries[*at].site == site) else {
        return Vec::new();
    };
    let start = rerun.entries[..at].iter().rposition(|entry| entry.site == site).unwrap_or(0);
    let mut read = Vec::new();
    for entry in rerun.entries[start..at].iter().filter(|entry| rerun.site(entry).role == Role::Operand) {
        for field in rerun.fields(entry) {
            let words = format!("{}{} = {}", rerun.site(entry).name, field.suffix, written(&field));
            read.extend(read.iter().all(|(known, _)| *known != words).then_some((words, field.values)));
        }
    }
    read
}

fn fault(execution: &Execution, at: usize, read: Vec<(String, Vec<f64>)>) -> (usize, Fault) {
    let entry = &execution.entries[at];
    let (site, mut fields) = (execution.site(entry), execution.fields(entry));
    let (what, operands) = match Risky::named(&site.name).filter(|_| site.role == Role::Operation) {
        Some(risky) => {
            let why = risky
                .undefined(&fields)
                .map(|when| format!(" GLSL leaves `{}` undefined {when}, so GPUs differ.", risky.name));
            let result = fields.pop().as_ref().map_or_default(written);
            let call = risky.spelling(&fields.iter().map(written).collect::<Vec<_>>());
            (
                format!("{call} gave {result}.{}", why.unwrap_or_default()),
                fields.into_iter().map(|field| field.values).collect(),
            )
        }
        None => {
            fields.retain(|field| field.values.iter().any(|value| !value.is_finite()));
            let values =
                fields.iter().map(|field| format!("{}{} = {}", site.name, field.suffix, written(field)));
            let (words, operands): (Vec<_>, _) = read.into_iter().unzip();
            let from = if words.is_empty() { String::new() } else { format!(", from {}", words.join(", ")) };
            (format!("{}{from}.", values.collect::<Vec<_>>().join(", ")), operands)
        }
    };
    let ((source, line), turn) =
        (execution.sites.source.place_seen_later(site.line()), execution.turn(entry.scope));
    let text = format!("line {line} of {source}{}: {what}", surroundings(execution, entry));
    (
        at,
        Fault {
            operation: site.name.clone(),
            operands,
            source,
            line,
            turn: turn.map(|turn| turn.number),
            text,
        },
    )
}

fn non_finite(execution: &Execution, at: usize, is_wanted: Test, rerun: Rerun) -> (usize, Fault) {
    let entry = &execution.entries[at];
    let is_statement = execution.site(entry).role != Role::Operation && entry.scope != 0;
    let read = is_statement
        .then(|| rerun(entry.site).ok())
        .flatten()
        .map(|rerun| variables_read(&rerun, entry.site, is_wanted));
    fault(execution, at, read.unwrap_or_default())
}

impl Faults {
    pub fn find(execution: &Execution, rerun: Rerun) -> Faults {
        let is_nan: Test = |value| value.is_nan();
        let is_not_finite: Test = |value| !value.is_finite();
        let not_finite = first(execution, is_not_finite);
        let nan = not_finite.and_then(|_| first(execution, is_nan));
        let is_undefined = |entry: &Entry| {
            let site = execution.site(entry);
            site.role == Role::Operation
                && Risky::named(&site.name)
                    .is_some_and(|risky| risky.undefined(&execution.fields(entry)).is_some())
        };
        Faults {
            infinity: not_finite
                .filter(|_| not_finite != nan)
                .map(|at| non_finite(execution, at, is_not_finite, rerun)),
            nan: nan.map(|at| non_finite(execution, at, is_nan, rerun)),
            undefined: execution
                .entries
                .iter()
                .position(is_undefined)
                .map(|at| fault(execution, at, Vec::new())),
        }
    }

    /// The most telling first.
    pub fn entries(&self) -> impl Iterator<Item = usize> {
        [&self.nan, &self.infinity, &self.undefined].into_iter().flatten().map(|(at, _)| *at)
    }

    pub fn first_non_finite(&self) -> Option<Fault> {
        self.infinity.as_ref().or(self.nan.as_ref()).map(|(_, fault)| fault.clone())
    }

    pub fn first_undefined(&self) -> Option<Fault> {
        self.undefined.as_ref().map(|(_, fault)| fault.clone())
    }

    pub fn sentences(&self) -> Vec<String> {
        let all =
            [("infinity", &self.infinity), ("NaN", &self.nan), ("undefined operation", &self.undefined)];
        let mut found: Vec<_> =
            all.into_iter().filter_map(|(kind, found)| Some((kind, found.as_ref()?))).collect();
        found.sort_by_key(|(_, (at, _))| *at);
        found.dedup_by_key(|(_, (at, _))| *at);
        found.into_iter().map(|(kind, (_, fault))| format!("The first {kind} is at {fault}")).collect()
    }
}
