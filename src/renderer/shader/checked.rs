//! A shader that a browser would compile.

use std::collections::HashSet;

use smol_str::SmolStr;

use super::angle::{PREFIX, Translator};
use super::errors;
use crate::glsl::{Declaration, Shader, lines, preprocess, tokens};
use crate::values::error::{Result, bail};
use crate::values::limits::MAX_SHADER_BYTES;
use crate::values::shader_text::{ADDED_CODE, ShaderText, Stage};

pub struct Checked {
    pub source: ShaderText,
    /// The user's own text, which may have parts that our parser cannot read.
    pub written: Shader,
    /// ANGLE's output, under the user's names. It has only the code that can run.
    pub translated: Shader,
    used_globals: HashSet<SmolStr>,
}

fn check_text(ShaderText { stage, text, .. }: &ShaderText) -> Result<()> {
    if text.len() > MAX_SHADER_BYTES {
        bail!(
            "the {stage} shader has {} bytes, and the limit is {MAX_SHADER_BYTES}: move its data into a texture",
            text.len()
        );
    }
    if text.contains('\0') {
        bail!("the {stage} shader holds NUL characters, as a UTF-16 file does: save it as UTF-8");
    }
    if text.trim().is_empty() {
        bail!("the {stage} shader is empty: a shader starts at `void main() {{ … }}`");
    }
    Ok(())
}

fn without_line_directives(text: &str) -> String {
    let (tokens, mut text) = (tokens(text), text.to_owned());
    let directives = lines(&tokens)
        .filter(|line| matches!(line, [hash, name, ..] if hash.in_directive && name.text == "line"));
    directives
        .collect::<Vec<_>>()
        .iter()
        .rev()
        .for_each(|line| text.replace_range(line[0].span.clone(), "//"));
    text
}

impl Checked {
    pub fn new(source: &ShaderText, translator: &Translator) -> Result<Checked> {
        check_text(source)?;
        // This comes first, since ANGLE would expand macros until the memory ran out.
        let written = Shader::parse(&source.text).map_err(|error| errors::too_large(source, &error))?;
        let output = translator.translate(source.stage, &source.text).map_err(|log| {
            // Lines are quoted by their real numbers, which `#line` would hide.
            let renumbered = translator.translate(source.stage, &without_line_directives(&source.text));
            errors::explain(source, &written, &renumbered.err().unwrap_or(log))
        })?;
        let mut code = preprocess(&output).expect("ANGLE's output has no macros");
        for token in &mut code.tokens {
            token.text = token.text.trim_prefix(PREFIX).into();
        }
        let translated = Shader::from(code);
        let used_globals =
            translated.global_references().map(|reference| translated.text(reference.token).into()).collect();
        Ok(Checked { source: source.clone(), written, translated, used_globals })
    }

    /// The user's text, if our parser could follow all of it.
    pub fn readable(&self) -> Result<&Shader> {
        let shader = &self.written;
        if shader.error.is_some() || shader.function_body("main").is_none() {
            let unread = shader.error.and_then(|at| shader.code.tokens.get(at));
            let (source, line) = self.source.place_of(unread.map_or(1, |token| token.line));
            bail!(
                "this shader is valid, but shaderbook cannot follow its code at line {line} of {source}, and so cannot look inside it"
            );
        }
        Ok(shader)
    }

    /// Whether a token of `written` is outside the code that a `%%shader` cell is given.
    pub fn is_users(&self, token: usize) -> bool {
        self.source.place_of(self.written.token(token).line).0 != ADDED_CODE
    }

    pub fn is_es3(&self) -> bool {
        self.translated.code.is_es3()
    }

    /// Whether code that can run uses this global or built-in variable.
    pub fn uses(&self, name: &str) -> bool {
        self.used_globals.contains(name)
    }

    pub fn uses_member(&self, block: &Declaration, member: &Declaration) -> bool {
        if block.name.is_empty() {
            return self.uses(&member.name);
        }
        self.uses(&block.name)
            && self.translated.selections.iter().any(|at| self.translated.text(*at) == member.name)
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Declaration> {
        self.translated.globals(if self.source.stage == Stage::Vertex {
            &["in", "attribute"]
        } else {
            &["in", "varying"]
        })
    }

    pub fn outputs(&self) -> impl Iterator<Item = &Declaration> {
        self.translated.globals(if self.source.stage == Stage::Vertex {
            &["out", "varying"]
        } else {
            &["out"]
        })
    }

    pub fn uniforms(&self) -> impl Iterator<Item = &Declaration> {
        self.translated.globals(&["uniform"])
    }
}
