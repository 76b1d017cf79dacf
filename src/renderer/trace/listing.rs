//! A shader's source with the values of one moment beside it.
//!
//! At any moment each function shows its latest call, and each of that call's loops its latest turn.

use std::collections::{BTreeMap, BTreeSet};

use super::execution::{Entry, Execution};
use super::faults::{Faults, written};
use super::plot::Plot;
use super::sites::{Boundary, Role, Sites};
use crate::values::error::counted;
use crate::values::glsl_type::Base;
use crate::values::shader_text::ADDED_CODE;

/// A longer stretch of lines with no values is folded, but for a few at each end.
const LONGEST_STRETCH: usize = 30;
const MARGIN: usize = 3;
const WIDEST_CODE: usize = 64;

#[derive(Default)]
pub struct Line<'a> {
    pub number: usize,
    pub code: &'a str,
    /// Those whose values stand beside it.
    pub sites: Vec<usize>,
    /// It has run if one of these sites has. Outside functions there are none.
    pub witnesses: Vec<usize>,
    /// Those that start on it.
    pub regions: Vec<usize>,
    pub is_inactive: bool,
    pub has_fault: bool,
}

pub enum Row<'a> {
    Source(String),
    Line(Line<'a>),
    /// So many lines are left out.
    Fold(usize),
}

/// What a call or a turn puts beside the lines.
#[derive(Default)]
pub struct Annotations {
    pub label: String,
    /// For each site that it reached, with no text if that has no value.
    pub values: BTreeMap<usize, String>,
    /// By site, for the loops that it ran.
    pub plots: BTreeMap<usize, Plot>,
}

pub struct Listing<'a> {
    pub execution: &'a Execution,
    pub rows: Vec<Row<'a>>,
    /// For each scope that is kept.
    pub annotations: BTreeMap<usize, Annotations>,
    /// As an index into the entries. It ends the call or turn of the first fault, or else the run.
    pub moment: usize,
    /// The sites that have entries.
    pub reached: BTreeSet<usize>,
}

fn lines(Sites { source, sites, regions, inactive_lines, .. }: &Sites) -> Vec<Line<'_>> {
    let mut lines: Vec<_> =
        source.text.lines().map(|code| Line { code: code.trim_end(), ..Line::default() }).collect();
    for (at, site) in sites.iter().enumerate() {
        site.lines.iter().cloned().flatten().for_each(|line| lines[line - 1].witnesses.push(at));
        if site.is_shown() || matches!(site.boundary, Some(Boundary::AfterLoop(_))) {
            lines[site.line() - 1].sites.push(at);
        }
    }
    lines.iter_mut().for_each(|line| line.sites.sort_by_key(|site| sites[*site].tokens.start));
    inactive_lines.iter().for_each(|line| lines[line - 1].is_inactive = true);
    for (at, region) in regions.iter().enumerate() {
        let own = &mut lines[region.lines.start() - 1..*region.lines.end()];
        own[0].regions.push(at);
        if region.function.is_none() {
            continue;
        }
        // A line with no site of its own goes with the next, and a closing brace with the last line that is indented alike.
        let indent = |line: &Line| line.code.len() - line.code.trim_start().len();
        let is_closing = |line: &Line| line.code.trim() == "}";
        for at in 0..own.len() {
            let has_witnesses = |line: &&Line| !line.witnesses.is_empty();
            let opening =
                || own[..at].iter().rfind(|line| !line.code.is_empty() && indent(line) <= indent(&own[at]));
            let model = if is_closing(&own[at]) { opening() } else { own[at..].iter().find(has_witnesses) };
            own[at].witnesses = model.unwrap_or(&own[0]).witnesses.clone();
        }
    }
    lines
}

fn text_of(execution: &Execution, entry: &Entry) -> String {
    let (site, fields) = (execution.site(entry), execution.fields(entry));
    let texts = fields.iter().map(|field| match site.role {
        Role::Condition => written(field),
        Role::Return if field.suffix.is_empty() => format!("returns {}", written(field)),
        Role::Return => format!("{} = {}", field.suffix, written(field)),
        _ => format!("{}{} = {}", site.name, field.suffix, written(field)),
    });
    match site.boundary {
        Some(Boundary::AfterLoop(region)) if execution.runs[&(entry.scope, region)] == 0 => "no turns".into(),
        _ if site.is_shown() => texts.collect::<Vec<_>>().join(", "),
        _ => String::new(),
    }
}

fn label(execution: &Execution, at: usize) -> String {
    let scope = &execution.scopes[at];
    let Some(region) = scope.region else { return String::new() };
    if execution.is_turn(at) {
        return format!("turn {} of {}", scope.number, execution.runs[&(scope.parent, region)]);
    }
    let turn = execution.turn(at).map_or_default(|turn| format!(", in turn {}", turn.number));
    match execution.calls[region] {
        1 => String::new(),
        calls => format!("call {} of {calls}{turn}", scope.number),
    }
}

fn annotations(execution: &Execution, kept: &[bool]) -> BTreeMap<usize, Annotations> {
    let annotated = |at: usize| (at, Annotations { label: label(execution, at), ..Annotations::default() });
    let mut all: BTreeMap<_, _> = (0..kept.len()).filter(|at| kept[*at]).map(annotated).collect();
    let mut series = BTreeMap::<_, Vec<_>>::new();
    for entry in &execution.entries {
        let (site, parent) = (execution.site(entry), execution.scopes[entry.scope].parent);
        if let Some(own) = all.get_mut(&entry.scope) {
            own.values.insert(entry.site, text_of(execution, entry));
        }
        if site.role == Role::Variable
            && site.boundary.is_none()
            && kept[parent]
            && execution.is_turn(entry.scope)
            && let [field] = &execution.fields(entry)[..]
            && field.ty.base != Base::Bool
        {
            series.entry((parent, entry.site)).or_default().push(field.values.clone());
        }
    }
    for ((scope, site), samples) in series {
        all.entry(scope).or_default().plots.extend(Plot::new(samples).map(|plot| (site, plot)));
    }
    all
}

impl<'a> Listing<'a> {
    pub fn new(execution: &'a Execution, kept: &[bool], faults: &Faults) -> Listing<'a> {
        let (source, mut lines) = (&execution.sites.source, lines(&execution.sites));
        let reached: BTreeSet<_> = execution.entries.iter().map(|entry| entry.site).collect();
        faults
            .entries()
            .for_each(|at| lines[execution.site(&execution.entries[at]).line() - 1].has_fault = true);
        let (mut rows, mut stretch, mut heading) = (Vec::new(), Vec::new(), String::new());
        let end_stretch = |stretch: &mut Vec<Row<'a>>, rows: &mut Vec<Row<'a>>| {
            if stretch.len() > LONGEST_STRETCH {
                let folded = MARGIN..stretch.len() - MARGIN;
                stretch.splice(folded.clone(), [Row::Fold(folded.len())]);
            }
            rows.append(stretch);
        };
        for (line, at) in lines.into_iter().zip(1..) {
            let (name, number) = source.place_seen_later(at);
            if name == ADDED_CODE || (name != heading && line.code.is_empty()) {
                continue;
            }
            if name != heading {
                end_stretch(&mut stretch, &mut rows);
                rows.push(Row::Source(name.clone()));
                heading = name;
            }
            let is_quiet = !line.has_fault && !line.sites.iter().any(|site| reached.contains(site));
            if !is_quiet {
                end_stretch(&mut stretch, &mut rows);
            }
            (if is_quiet { &mut stretch } else { &mut rows }).push(Row::Line(Line { number, ..line }));
        }
        end_stretch(&mut stretch, &mut rows);
        let around = faults.entries().next().map_or(0, |at| execution.entries[at].scope);
        let moment = execution.scopes[around].entries.end - 1;
        Listing { execution, rows, annotations: annotations(execution, kept), moment, reached }
    }

    /// What the scopes of its moment give together, and the label of each region. stepper.js does this for other moments.
    pub fn shown(&self) -> Shown<'_> {
        let (execution, mut scopes) = (self.execution, vec![0]);
        for (at, region) in execution.sites.regions.iter().enumerate() {
            let own = self.annotations.keys().map(|scope| (*scope, &execution.scopes[*scope]));
            let mut own = own.filter(|(_, scope)| {
                scope.region == Some(at) && (region.function.is_some() || scopes.contains(&scope.parent))
            });
            let chosen =
                own.clone().rfind(|(_, scope)| scope.entries.start <= self.moment).or_else(|| own.next());
            scopes.extend(chosen.map(|(scope, _)| scope));
        }
        let mut shown = Shown::default();
        for scope in scopes {
            let Annotations { label, values, plots } = &self.annotations[&scope];
            shown.labels.extend(execution.scopes[scope].region.map(|region| (region, label.as_str())));
            shown.values.extend(values.iter().map(|(site, text)| (*site, text.as_str())));
            shown.plots.extend(plots.iter().map(|(site, plot)| (*site, plot)));
        }
        shown
    }

    /// The column at which values start. The longest fifth of the lines push theirs further.
    pub fn code_width(&self) -> usize {
        let width =
            |row: &Row| if let Row::Line(line) = row { Some(line.code.chars().count()) } else { None };
        let mut widths: Vec<_> = self.rows.iter().filter_map(width).filter(|width| *width > 1).collect();
        widths.sort_unstable();
        widths.get(widths.len() * 4 / 5).map_or(0, |width| WIDEST_CODE.min(*width))
    }
}

#[derive(Default)]
pub struct Shown<'a> {
    pub labels: BTreeMap<usize, &'a str>,
    pub values: BTreeMap<usize, &'a str>,
    pub plots: BTreeMap<usize, &'a Plot>,
}

impl Line<'_> {
    pub fn has_run(&self, is_reached: impl Fn(&usize) -> bool) -> bool {
        !self.is_inactive && (self.witnesses.is_empty() || self.witnesses.iter().any(is_reached))
    }
}

pub fn fold(lines: usize) -> String {
    format!("⋯ {} with no values", counted(lines, "line"))
}
