//! Makes a whole program of a fragment shader, in whichever dialect it was pasted.

use super::header::{GlslCell, Named};
use super::include::Expanded;
use super::inputs::SHADERTOY;
use crate::client;
use crate::glsl::{Declaration, Shader, Shape, tokens};
use crate::playback::drawing::CORNER;
use crate::settings::time_limit;
use crate::values::constants::{TEXTURE_3D, TEXTURE_CUBE_MAP, TextureKind};
use crate::values::error::{Error, Result};
use crate::values::interface::Linked;
use crate::values::shader_text::{ShaderText, Stage};
use crate::values::shared::Shared;

const ES3: &str = "#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler3D;
precision highp samplerCube;
";

const SHADERTOY_MACROS: &str = "#define HW_PERFORMANCE 1\n";

// As on Shadertoy, `main` stands before the user's code, where no macro of theirs can reach it.
const IMAGE_MAIN: &str = "uniform bool shaderbook_opaque;
out vec4 shaderbook_color;
void main() {
    vec4 shaderbook_result = vec4(0.0, 0.0, 0.0, 1.0);
    mainImage(shaderbook_result, gl_FragCoord.xy);
    shaderbook_color = shaderbook_opaque ? vec4(shaderbook_result.rgb, 1.0) : shaderbook_result;
}
";

const CUBE_MAIN: &str = "uniform mat3 shaderbook_face;
out vec4 shaderbook_color;
void main() {
    vec4 shaderbook_result = vec4(0.0, 0.0, 0.0, 1.0);
    vec3 shaderbook_ray = normalize(shaderbook_face * vec3(2.0 * gl_FragCoord.xy / iResolution.xy - 1.0, 1.0));
    mainCubemap(shaderbook_result, gl_FragCoord.xy, vec3(0.0), shaderbook_ray);
    shaderbook_color = shaderbook_result;
}
";

/// Shadertoy paints a pixel red, green, blue or yellow if one of its assertions fails.
const ASSERT: &str = "int shaderbook_failed = -1;
void st_assert(bool holds, int color) { if (!holds) shaderbook_failed = max(shaderbook_failed, uint(color) < 3u ? color : 3); }
void st_assert(bool holds) { st_assert(holds, 0); }
";
const PAINT_FAILURE: &str = "    if (shaderbook_failed >= 0) {
        ivec3 shaderbook_hue = ivec3(9, 10, 4) >> shaderbook_failed & 1;
        shaderbook_result = vec4(shaderbook_hue, 1.0);
    }
";

/// Older names, and what GLSL ES 3.00 has for them.
const RENAMED: [(&str, &str); 12] = [
    ("varying", "in"),
    ("gl_FragColor", "shaderbook_color"),
    ("texture2D", "texture"),
    ("texture3D", "texture"),
    ("textureCube", "texture"),
    ("texture2DProj", "textureProj"),
    ("texture2DLod", "textureLod"),
    ("texture2DLodEXT", "textureLod"),
    ("texture2DGradEXT", "textureGrad"),
    ("textureCubeLod", "textureLod"),
    ("textureCubeLodEXT", "textureLod"),
    ("textureCubeGradEXT", "textureGrad"),
];
/// Built into GLSL ES 3.00, where older shaders define their own.
const NEWLY_BUILT_IN: &str =
    "round trunc sinh cosh tanh asinh acosh atanh isnan isinf transpose inverse determinant";

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Shadertoy,
    /// Shadertoy's Cube A.
    Cube,
    /// It has its own `main`.
    Plain,
}

pub struct Program {
    pub source: Expanded,
    pub shader: Shader,
    pub linked: Shared<Linked>,
    /// Why a browser would not take the text as it stands.
    pub refusal: Option<String>,
}

/// A cell with its includes, before anything is added.
pub struct Written<'a> {
    cell: &'a GlslCell,
    named: &'a Named,
    source: Expanded,
    shader: Shader,
    pub dialect: Dialect,
}

/// Gives each input what glslViewer's flat screen would. Any `vec2`, whatever its name, runs from 0 to 1.
fn vertex_shader(fragment: &Shader) -> String {
    let (version, input, output) = if fragment.code.is_es3() {
        ("#version 300 es\n", "in", "out")
    } else {
        ("", "attribute", "varying")
    };
    let (mut declarations, mut assignments) = (String::new(), String::new());
    for declaration @ Declaration { name, .. } in fragment.globals(&["in", "varying"]) {
        let ty = declaration.type_name();
        let value = match (ty.as_str(), name.as_str()) {
            ("vec2", _) => "gl_Position.xy * 0.5 + 0.5",
            ("vec4", "v_position") => "gl_Position",
            ("vec4", "v_color") => "vec4(1.0)",
            ("vec3", "v_normal") => "vec3(0.0, 0.0, 1.0)",
            _ => continue,
        };
        declarations += &format!("{output} {ty} {name};\n");
        assignments += &format!(" {name} = {value};");
    }
    format!(
        "{version}{input} vec2 {CORNER};\n{declarations}void main() {{ gl_Position = vec4({CORNER}, 0.0, 1.0);{assignments} }}\n"
    )
}

/// An error comes with the number of lines that follow its place.
fn link(source: Expanded, shader: Shader) -> std::result::Result<Program, (Error, Option<usize>)> {
    let vertex = ShaderText::new(Stage::Vertex, &vertex_shader(&shader));
    match time_limit().and_then(|limit| client::link_program(vertex, source.shader(Stage::Fragment), limit)) {
        Ok(linked) => Ok(Program { source, shader, linked, refusal: None }),
        Err(error) => Err((error.clone(), source.lines_after(&error))),
    }
}

impl<'a> Written<'a> {
    pub fn new(cell: &'a GlslCell, named: &'a Named) -> Result<Written<'a>> {
        let source = Expanded::of(cell, named)?;
        let (shader, all) = (source.parse(), tokens(&source.text));
        // It is enough that the code names the function, so that a slip in its definition gets the right error.
        let names = |function: &str| all.iter().any(|token| token.text == function);
        let dialect = match shader.function_body("main") {
            _ if cell.options.is_cube => Dialect::Cube,
            None if names("mainImage") => Dialect::Shadertoy,
            None if names("mainCubemap") => Dialect::Cube,
            _ => Dialect::Plain,
        };
        let written = Written { cell, named, source, shader, dialect };
        if dialect == Dialect::Plain {
            return Ok(written);
        }
        // People declare the inputs under `#ifndef HW_PERFORMANCE`, to quiet Shadertoy's editor.
        let (source, shader) = written.after(&[ES3, SHADERTOY_MACROS].concat())?;
        Ok(Written { source, shader, ..written })
    }

    /// The shape of a sampler that the shader itself declares.
    pub fn declared_kind(&self, name: &str) -> Option<TextureKind> {
        let Shape::Basic(ty) = self.shader.globals(&["uniform"]).find(|own| own.name == name)?.shape else {
            return None;
        };
        ty.sampler.map(|sampler| sampler.kind)
    }

    /// The user's own parameters where they suit, since a prototype must repeat their qualifiers.
    fn prototype(&self, name: &str, usual: &str) -> String {
        let types = |parameters: &str| -> Vec<_> {
            tokens(parameters)
                .into_iter()
                .map(|token| token.text)
                .filter(|word| word.starts_with("vec"))
                .collect()
        };
        let own = self.shader.functions.iter().filter(|function| self.shader.text(function.name) == name);
        let mut parameters = own.map(|function| {
            function.parameters.clone().map(|at| self.shader.text(at)).collect::<Vec<_>>().join(" ")
        });
        format!(
            "void {name}({});\n",
            parameters.find(|own| types(own) == types(usual)).unwrap_or(usual.into())
        )
    }

    fn shadertoy_prelude(&self, kind_of: &dyn Fn(&str) -> TextureKind) -> String {
        let mut prelude = [ES3, SHADERTOY_MACROS].concat();
        for input in SHADERTOY
            .iter()
            .filter(|input| self.shader.globals(&["uniform"]).all(|own| own.name != input.name))
        {
            prelude += &match kind_of(input.name) {
                TEXTURE_CUBE_MAP => format!("uniform samplerCube {};\n", input.name),
                TEXTURE_3D => format!("uniform sampler3D {};\n", input.name),
                _ => format!("{};\n", input.declaration),
            };
        }
        if self.dialect == Dialect::Cube {
            return prelude + &self.prototype("mainCubemap", "out vec4, vec2, vec3, vec3") + CUBE_MAIN;
        }
        prelude += &self.prototype("mainImage", "out vec4, vec2");
        let asserts = self.shader.calls.iter().any(|call| self.shader.text(call.name) == "st_assert");
        if asserts && self.shader.function_body("st_assert").is_none() {
            let output = "    shaderbook_color =";
            return prelude + ASSERT + &IMAGE_MAIN.replace(output, &[PAINT_FAILURE, output].concat());
        }
        prelude + IMAGE_MAIN
    }

    /// Makes GLSL ES 3.00 of a shader for desktop GL, or for WebGL 1 with extensions.
    fn upgrade_prelude(&self, defines: &str) -> String {
        let mut prelude = [ES3, defines].concat();
        let (all, shader) = (tokens(&self.source.text), &self.shader);
        // A shader that allows for several versions defines some of these itself.
        let defines =
            |name: &str| all.windows(2).any(|pair| pair[0].text == "define" && pair[1].text == name);
        for (old, new) in RENAMED.iter().filter(|(old, _)| !defines(old)) {
            prelude += &format!("#define {old} {new}\n");
        }
        for name in NEWLY_BUILT_IN.split(' ').filter(|name| shader.function_body(name).is_some()) {
            // Under `#if __VERSION__ < 300` the definition goes, and the built-in one is then meant.
            if all.iter().all(|token| token.text != "__VERSION__") {
                prelude += &format!("#define {name} shaderbook_{name}\n");
            }
        }
        if shader.globals(&["out"]).next().is_none() && !defines("gl_FragColor") {
            prelude += "out vec4 shaderbook_color;\n";
        }
        prelude
    }

    fn after(&self, prelude: &str) -> Result<(Expanded, Shader)> {
        let source = Expanded::after(prelude, self.cell, self.named)?;
        let shader = source.parse();
        Ok((source, shader))
    }

    /// `define` is a macro to set, and `kind_of` gives the shape of each of Shadertoy's channels.
    pub fn compile(self, define: Option<&str>, kind_of: &dyn Fn(&str) -> TextureKind) -> Result<Program> {
        let linked = |(source, shader)| link(source, shader);
        if self.dialect != Dialect::Plain {
            return linked(self.after(&self.shadertoy_prelude(kind_of))?).map_err(|(error, _)| error);
        }
        let defines = define.map_or_default(|name| format!("#define {name}\n"));
        let version = self
            .shader
            .code
            .version_line()
            .map(|line| line.iter().map(|word| &*word.text).collect::<Vec<_>>());
        let version = version.map_or_default(|words| format!("#{}\n", words.join(" ")));
        let is_webgl = matches!(version.trim(), "#version 300 es" | "#version 100");
        let upgrade = (!is_webgl).then(|| self.upgrade_prelude(&defines));
        let (cell, named) = (self.cell, self.named);
        let as_written =
            if define.is_some() { self.after(&(version + &defines))? } else { (self.source, self.shader) };
        let ((error, lines_left), upgrade) = match (linked(as_written), upgrade) {
            (Err(failure), Some(upgrade)) => (failure, upgrade),
            (program, _) => return program.map_err(|(error, _)| error),
        };
        let source = Expanded::after(&upgrade, cell, named)?;
        let shader = source.parse();
        match link(source, shader) {
            Ok(program) => {
                let reason = error.to_string().lines().take(2).map(str::trim).collect::<Vec<_>>().join(" ");
                Ok(Program {
                    refusal: Some(reason.replacen("error: ", "", 1).replacen("-->", "in", 1)),
                    ..program
                })
            }
            // The reading that got further has found the real mistake.
            Err((later, Some(fewer))) if lines_left.is_some_and(|lines_left| fewer < lines_left) => {
                Err(later)
            }
            Err(_) => Err(error),
        }
    }
}
