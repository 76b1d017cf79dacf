//! What the rewriting of a traced shader has gathered so far, and its ways to add a site.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use super::operations::Risky;
use super::signatures::{LOG, STRIDE, Signatures};
use super::sites::{Boundary, Region, Role, Site};
use crate::glsl::{Declaration, Edits, Reference, Shader, Shape};
use crate::renderer::shader::Checked;

pub struct Instrumenter<'a> {
    pub checked: &'a Checked,
    pub shader: &'a Shader,
    pub edits: Edits,
    pub sites: Vec<Site>,
    pub regions: Vec<Region>,
    pub signatures: Signatures,
    /// The members of each struct that has an overload of `LOG`.
    pub structs: Vec<Rc<[Declaration]>>,
    pub watched: Vec<&'static Risky>,
    /// Code that must stay as it is, or whose value is logged elsewhere.
    pub untouched: Vec<Range<usize>>,
    /// Expressions whose value nothing uses.
    pub unused: HashSet<Range<usize>>,
}

pub fn covers(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

impl<'a> Instrumenter<'a> {
    pub fn lines(&self, tokens: &Range<usize>) -> RangeInclusive<usize> {
        let lines = tokens.clone().map(|at| self.shader.token(at).line);
        lines.clone().min().unwrap_or(0)..=lines.max().unwrap_or(0)
    }

    /// Gives the number by which the GLSL names the new site.
    pub fn site(
        &mut self,
        role: Role,
        name: &str,
        tokens: Range<usize>,
        boundary: Option<Boundary>,
    ) -> usize {
        let lines = (!tokens.is_empty()).then(|| self.lines(&tokens));
        self.sites.push(Site { role, name: name.into(), tokens, lines, boundary });
        (self.sites.len() - 1) * STRIDE
    }

    pub fn marker(&mut self, tokens: Range<usize>, boundary: Option<Boundary>) -> String {
        format!("{LOG}({});", self.site(Role::Marker, "", tokens, boundary))
    }

    /// Logs the value of the expression at `value`. Its site spans `whole`.
    pub fn wrap(&mut self, role: Role, name: &str, whole: Range<usize>, value: &Range<usize>) {
        let site = self.site(role, name, whole, (role == Role::Return).then_some(Boundary::Return));
        self.edits.wrap(value, format!("{LOG}({site}, ("), "))");
    }

    pub fn is_open(&self, tokens: &Range<usize>) -> bool {
        !self.untouched.iter().any(|untouched| covers(untouched, tokens))
    }

    pub fn can_log(&self, shape: &Shape) -> bool {
        match shape {
            Shape::Basic(ty) => ty.sampler.is_none(),
            Shape::Struct { fields, .. } => self.structs.iter().any(|known| Rc::ptr_eq(known, fields)),
            _ => false,
        }
    }

    pub fn can_log_variable(&self, variable: &Declaration) -> bool {
        !variable.is_array && self.can_log(&variable.shape)
    }

    pub fn can_log_use(&self, reference: &Reference) -> bool {
        let is_whole = |name| self.shader.spelling(reference.token..reference.end) == name;
        match reference.declaration {
            Some(_) => self.shader.shape_of(reference).is_some_and(|shape| self.can_log(shape)),
            None => !is_whole("gl_FragData") && !is_whole("gl_DepthRange"),
        }
    }

    /// Statements that log some variables. With a boundary there is at least one, which spans `header`.
    pub fn log_variables(
        &mut self,
        variables: &[&Declaration],
        mut entry: Option<(Boundary, Range<usize>)>,
    ) -> String {
        let mut text = String::new();
        for Declaration { name, token, .. } in variables {
            let (boundary, header) = entry.take().unzip();
            let site = self.site(Role::Variable, name, header.unwrap_or(*token..token + 1), boundary);
            text += &format!("{LOG}({site}, {name});");
        }
        text + &entry.map_or_default(|(boundary, header)| self.marker(header, Some(boundary)))
    }

    pub fn variables_in(&self, tokens: &Range<usize>) -> Vec<&'a Declaration> {
        let all = self.shader.declarations.iter();
        all.filter(|variable| tokens.contains(&variable.token) && self.can_log_variable(variable)).collect()
    }

    pub fn enter(&mut self, function: Option<String>, tokens: &Range<usize>) -> usize {
        self.regions.push(Region { function, lines: self.lines(tokens) });
        self.regions.len() - 1
    }
}
