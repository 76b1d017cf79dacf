//! Runs ANGLE, the translator that browsers use.

use std::collections::{HashMap, HashSet};

use mozangle::shaders::{BuiltInResources, CompileOptions, Output, ShaderValidator};

use super::declarations::{self, Declaration};
use super::errors;
use crate::glsl::{splice, tokens};
use crate::values::error::{Result, bail};
use crate::values::limits::*;
use crate::values::shader_text::{ShaderText, Stage};

/// A shader that a browser would compile.
pub struct Compiled {
    pub source: ShaderText,
    /// The same shader in desktop GLSL 4.10.
    pub desktop: String,
    pub is_es3: bool,
    pub declarations: Vec<Declaration>,
    /// The words inside functions that can run.
    mentioned: HashSet<String>,
    /// Names that an `invariant` statement covers.
    pub invariant: Vec<String>,
}

impl Compiled {
    /// Whether code that can run has this keyword, built-in or user's name.
    pub fn mentions(&self, word: &str) -> bool {
        self.mentioned.contains(word)
    }
}

pub struct Translator {
    /// For each stage, one with ESSL output, which keeps precisions, and one with desktop output.
    validators: HashMap<Stage, [ShaderValidator; 2]>,
}

fn validator(stage: Stage, output: Output) -> ShaderValidator {
    let (textures, blocks, vectors) = (MAX_TEXTURES as i32, MAX_BLOCKS as i32, MAX_UNIFORM_VECTORS as i32);
    let resources = BuiltInResources {
        MaxVertexAttribs: MAX_ATTRIBUTES as i32,
        MaxVertexUniformVectors: vectors,
        MaxFragmentUniformVectors: vectors,
        MaxVaryingVectors: MAX_VARYING_VECTORS as i32,
        MaxVertexOutputVectors: MAX_VARYING_VECTORS as i32 + 1,
        MaxFragmentInputVectors: MAX_VARYING_VECTORS as i32 + 1,
        MaxVertexTextureImageUnits: textures,
        MaxTextureImageUnits: textures,
        MaxCombinedTextureImageUnits: 2 * textures,
        MaxVertexUniformBlocks: blocks,
        MaxFragmentUniformBlocks: blocks,
        MaxDrawBuffers: MAX_OUTPUTS as i32,
        FragmentPrecisionHigh: 1,
        ..BuiltInResources::default()
    };
    let kind = if stage == Stage::Vertex { glow::VERTEX_SHADER } else { glow::FRAGMENT_SHADER };
    ShaderValidator::for_webgl2(kind, output, &resources).expect("ANGLE is built with ESSL and GLSL output")
}

/// Adds no code of ANGLE's own, so that the output shows what the user's code mentions.
fn checking_options() -> CompileOptions {
    let mut options = CompileOptions::mozangle();
    options.set_initGLPosition(0);
    options.set_emulateAbsIntFunction(0);
    options.set_emulateIsnanFloatFunction(0);
    options.set_emulateAtan2FloatFunction(0);
    options.set_validatePerStageMaxUniformBlocks(1);
    options
}

fn drawing_options() -> CompileOptions {
    let mut options = checking_options();
    options.set_initGLPosition(1);
    options.set_initOutputVariables(1);
    options.set_initializeUninitializedLocals(1);
    // Those loops would count against llvmpipe's budget.
    options.set_dontUseLoopsToInitializeVariables(1);
    options.set_removeInvariantAndCentroidForESSL3(1);
    options
}

impl Translator {
    pub fn new() -> Translator {
        mozangle::shaders::initialize().expect("ANGLE's start-up cannot fail");
        let pair =
            |stage| (stage, [Output::Essl, Output::Glsl410Core].map(|output| validator(stage, output)));
        Translator { validators: [Stage::Vertex, Stage::Fragment].map(pair).into() }
    }

    pub fn accepts(&self, stage: Stage, text: &str) -> bool {
        self.validators[&stage][0].compile(&[text], checking_options()).is_ok()
    }

    pub fn compile(&self, source: &ShaderText) -> Result<Compiled> {
        if source.text.len() > MAX_SHADER_BYTES {
            bail!(
                "the {} shader has {} bytes, and the limit is {MAX_SHADER_BYTES}: move its data into a texture",
                source.stage,
                source.text.len()
            );
        }
        if source.text.contains('\0') {
            bail!(
                "the {} shader holds NUL characters, as a UTF-16 file does: save it as UTF-8",
                source.stage
            );
        }
        if source.text.trim().is_empty() {
            bail!("the {} shader is empty: a shader starts at `void main() {{ … }}`", source.stage);
        }
        let [essl, desktop] = &self.validators[&source.stage];
        if !self.accepts(source.stage, &source.text) {
            let log = essl.info_log();
            // Lines are quoted by their real numbers, which `#line` would hide.
            let renumbered = without_line_directives(&source.text);
            let log = if self.accepts(source.stage, &renumbered) { log } else { essl.info_log() };
            return Err(errors::explain(source, &log));
        }
        if desktop.compile(&[&source.text], drawing_options()).is_err() {
            return Err(errors::explain(source, &desktop.info_log()));
        }
        let output = essl.object_code();
        let parsed = declarations::parse(&output);
        Ok(Compiled {
            source: source.clone(),
            desktop: desktop.object_code(),
            is_es3: output.starts_with("#version 3"),
            declarations: parsed.declarations,
            mentioned: parsed.mentioned,
            invariant: parsed.invariant,
        })
    }
}

fn without_line_directives(text: &str) -> String {
    let tokens = tokens(text);
    let directives = tokens.windows(2).filter(|pair| (pair[0].text, pair[1].text) == ("#", "line"));
    splice(text, directives.map(|pair| (pair[0].span(), "//".into())).collect())
}
