//! The lines in which evcxr's generated code checks, takes and puts each of the notebook's variables.

use std::collections::HashSet;

use super::definitions::Definitions;
use super::tokens::names;

pub const STORE: &str = "evcxr_variable_store";
/// Each variable costs most of a millisecond to compile. Fewer are not worth a second build after a misspelt name.
const FEWEST_LEFT_OUT: usize = 8;

/// One call of the store.
struct Access<'a> {
    /// What precedes it on its line.
    start: &'a str,
    verb: &'a str,
    ty: &'a str,
    name: &'a str,
}

fn access(line: &str) -> Option<Access<'_>> {
    let (start, call) = line.split_once(STORE)?;
    let (verb, rest) = call.strip_prefix('.')?.split_once("_variable::<")?;
    let (ty, rest) = rest.rsplit_once(">(stringify!(")?;
    Some(Access { start, verb, ty, name: rest.split_once(')')?.0 })
}

/// A variable of an earlier cell, as this cell takes it from evcxr's store.
pub struct Loaded<'a> {
    pub name: &'a str,
    /// The name, with `mut` if it has that.
    pattern: &'a str,
    ty: &'a str,
}

impl Loaded<'_> {
    /// A statement that declares it again, from the value that a failed cell kept.
    pub fn redeclaration(&self) -> String {
        let Loaded { name, pattern, ty } = self;
        format!("let {pattern}: {ty} = {STORE}.take_variable::<{ty}>(stringify!({name}));\n")
    }
}

pub fn loaded(source: &str) -> impl Iterator<Item = Loaded<'_>> {
    source.lines().filter_map(access).filter_map(|Access { start, ty, name, .. }| {
        let pattern = start.strip_prefix("let ")?.strip_suffix(" = ")?;
        (pattern.trim_start_matches("mut ") == name).then_some(Loaded { name, pattern, ty })
    })
}

/// The earlier variables that the cell declares anew. If it fails, evcxr drops both values.
pub fn redeclared(source: &str) -> Vec<&str> {
    let Some((inside, _)) = source.rsplit_once("\n})) { ") else { return Vec::new() };
    let puts = inside.lines().filter_map(access).filter(|access| access.verb == "put");
    let declared: HashSet<_> = puts.map(|put| put.name).collect();
    loaded(source).map(|variable| variable.name).filter(|name| declared.contains(name)).collect()
}

/// The earlier variables that the cell never names, if they are many.
pub fn unused(source: &str) -> HashSet<&str> {
    let code = source.lines().skip_while(|line| access(line).is_none()).filter(|line| access(line).is_none());
    let words: HashSet<_> = code.flat_map(names).collect();
    let is_unused = |name: &&str| name.is_ascii() && !words.contains(name.trim_start_matches("r#"));
    let unused: HashSet<_> = loaded(source).map(|variable| variable.name).filter(is_unused).collect();
    if unused.len() < FEWEST_LEFT_OUT { HashSet::new() } else { unused }
}

/// Empties a line that only moves an unused variable, and has one of the user's own type go by that type's stamp.
pub fn amend(line: &mut String, definitions: &Definitions, unused: &HashSet<&str>) {
    let Some(Access { verb, ty, name, .. }) = access(line) else { return };
    let stamp = definitions.stamp(ty).map(|stamp| format!("stringify!({name}), {stamp:?}"));
    *line = match (verb, stamp) {
        ("check", Some(stamp)) => line.replacen("&= ", &format!("&= {STORE}.check_stamp({stamp}) && "), 1),
        _ if unused.contains(name) => String::new(),
        ("put", Some(stamp)) => format!("{line} {STORE}.stamp({stamp});"),
        _ => return,
    };
}
