//! Reads and amends the code that evcxr generates for a cell. No line moves, so evcxr still places errors.

use std::collections::HashSet;

use super::definitions::Definitions;
use super::stored::{self, STORE};

const ENTRY: &str = "pub extern \"C\" fn run_user_code_";

/// The source, made to report its failures, to use our store, to keep the old values of `kept` if it fails,
/// and to leave `unused` in the store.
pub fn amended(source: &str, kept: &[&str], unused: &HashSet<&str>) -> String {
    let mut lines: Vec<String> = source.lines().map(Into::into).collect();
    let Some(entry) = lines.iter().rposition(|line| line.starts_with(ENTRY)) else { return source.into() };
    if let Some(opening) = lines[entry..].iter_mut().take(3).find(|line| line.ends_with(" {")) {
        *opening += " let _running = shaderbook::host::RunningCell::start();";
    }
    // A cell that ends in a loop would otherwise be built twice, to learn that it has nothing to show.
    let last_expression = lines[entry..].windows(2).find(|pair| pair[0] == "(").map(|pair| &pair[1]);
    if last_expression.is_some_and(|code| code.starts_with("for ") || code.starts_with("while ")) {
        lines.iter_mut().filter(|line| *line == ").evcxr_display();").for_each(|line| *line = ");".into());
    }
    if let Some(at) =
        lines[..entry].iter().rposition(|line| line.ends_with("From<T> for EvcxrUserCodeError {"))
    {
        lines[at] += " #[track_caller]";
        lines[at + 2] = lines[at + 2]
            .replace("eprintln!(", "shaderbook::host::report_error(&format!(")
            .replace(");", "));");
    }
    if let Some(module) = lines[..entry].iter().rposition(|line| line == "mod evcxr_internal_runtime {") {
        lines[module..entry - 1].fill(String::new());
        lines[module] = "use shaderbook::host::variables as evcxr_internal_runtime;".into();
    }
    let definitions = Definitions::of(&lines[..entry].join("\n"));
    lines[entry..].iter_mut().for_each(|line| stored::amend(line, &definitions, unused));
    if let Some(last) = lines.iter_mut().rfind(|line| *line == STORE) {
        *last =
            kept.iter().map(|name| format!("{STORE}.keep(stringify!({name}), {name}); ")).collect::<String>()
                + STORE;
    }
    lines.join("\n")
}

/// After any error in a cell's last expression, such as a move, evcxr gives up `evcxr_display` for plain text.
/// This is the source with that undone, if it was done.
pub fn displaying_again(source: &str) -> Option<String> {
    let (before, rest) = source.rsplit_once("\nevcxr_send_text_plain(&format!(")?;
    let (expression, after) = rest.split_once('\n')?.1.rsplit_once("\n)));\n")?;
    Some(format!("{before}\n(\n{expression}\n).evcxr_display();\n{after}"))
}

/// A guess at the source of the next build, if the cell `old`, which gave `source`, is edited to `new`.
pub fn edited(source: &str, old: &str, new: &str, has_run: bool) -> Option<String> {
    fn statements(cell: &str) -> Vec<&str> {
        cell.lines().filter_map(|line| line.split("//").next()).map(str::trim).collect()
    }
    let (head, tail) = source.rsplit_once(ENTRY)?;
    let (number, tail) = tail.split_once('(')?;
    let source = format!("{head}{ENTRY}{}({tail}", number.parse::<u32>().ok()? + u32::from(has_run));
    let (old, new) = (statements(old), statements(new));
    (old.len() == new.len()).then_some(())?;
    old.into_iter().zip(new).filter(|(old, new)| old != new).try_fold(source, |source, (old, new)| {
        (source.matches(old).count() == 1).then(|| source.replace(old, new))
    })
}

/// The code on a line of the source, and the cell's line that has it, if this cell does.
pub fn line_in_cell<'a>(source: &'a str, line: usize, cell: &str) -> Option<(&'a str, Option<usize>)> {
    let lines: Vec<_> = source.lines().take(line).map(str::trim).collect();
    let code = *lines.get(line.checked_sub(1)?)?;
    // evcxr gives each statement a line of its own, and keeps their order.
    let body = lines.iter().rposition(|line| line.starts_with(ENTRY)).unwrap_or(line - 1);
    let earlier = lines[body..line - 1].iter().filter(|other| other.contains(code)).count();
    let mut matches =
        cell.lines().zip(1..).filter(|(text, _)| text.contains(code) && !text.trim_start().starts_with("//"));
    Some((code, matches.clone().nth(earlier).or(matches.next()).map(|(_, number)| number)))
}
