//! The fixes for the mistakes that people make in GLSL.

use crate::glsl::{Shader, Token};
use crate::spelling::nearest;
use crate::values::shader_text::Stage;

/// One entry of ANGLE's log.
pub struct LogEntry<'a> {
    pub stage: Stage,
    pub shader: &'a Shader,
    /// As the user typed them, before macros are expanded.
    pub tokens: &'a [Token],
    pub line: usize,
    pub token: &'a str,
    pub message: &'a str,
}

impl<'a> LogEntry<'a> {
    pub fn on_line(&self) -> impl Iterator<Item = &'a Token> {
        self.tokens.iter().filter(|token| token.line == self.line)
    }

    fn says(&self, words: &str) -> bool {
        self.message.to_lowercase().contains(words)
    }
}

#[derive(Default)]
pub struct Advice<'a> {
    /// Replaces ANGLE's words.
    pub message: Option<String>,
    pub help: Option<String>,
    /// A better place than the one ANGLE gave.
    pub at: Option<&'a Token>,
    pub explains_the_rest: bool,
}

pub fn on<'a>(entry: &LogEntry<'a>) -> Advice<'a> {
    stray_character(entry)
        .or_else(|| wrong_version(entry))
        .or_else(|| swapped(entry))
        .or_else(|| missing_semicolon(entry))
        .unwrap_or_else(|| {
            let help = other_dialect(entry).or_else(|| conversion(entry)).or_else(|| by_message(entry));
            Advice { help, explains_the_rest: entry.says("no precision"), ..Advice::default() }
        })
}

fn stray_character<'a>(entry: &LogEntry<'a>) -> Option<Advice<'a>> {
    let is_stray = |c: char| !c.is_ascii() || c.is_ascii_control() || "\"'`$@".contains(c);
    let token = entry.on_line().find(|token| token.text.starts_with(is_stray))?;
    let character = token.text.chars().next()?;
    let name = unicode_names2::name(character).map_or_default(|name| format!(" {name}"));
    let help = match character {
        '\u{3000}' => "this is a full-width space: type an ordinary one".into(),
        '“' | '”' | '‘' | '’' | '"' | '\'' => "GLSL has no quotes or strings: remove it".into(),
        '\u{ff01}'..='\u{ff5e}' => {
            format!("type `{}` instead", char::from((character as u32 - 0xfee0) as u8))
        }
        '−' | '–' | '—' => "type `-` instead".into(),
        _ if character.is_whitespace() => "type an ordinary space instead".into(),
        _ => "outside comments, GLSL takes only ASCII letters, digits and operators".into(),
    };
    let message = format!("the character U+{:04X}{name} is not allowed in code", character as u32);
    Some(Advice { message: Some(message), help: Some(help), at: Some(token), explains_the_rest: true })
}

fn wrong_version<'a>(entry: &LogEntry<'a>) -> Option<Advice<'a>> {
    let version = entry.shader.code.version_line()?;
    let words: Vec<_> = version[1..].iter().map(|word| &*word.text).collect();
    let (message, help) = match words[..] {
        ["300", "es"] | ["100"] if version[0].line > 1 && version[0].line == entry.line => {
            ("`#version` must come first".into(), "move it above every comment and all code")
        }
        ["300", "es"] | ["100"] => return None,
        _ => (
            format!("WebGL2 has no `#version {}`", words.join(" ")),
            "write `#version 300 es`, and `precision highp float;` in the fragment shader",
        ),
    };
    Some(Advice {
        message: Some(message),
        help: Some(help.into()),
        at: version.get(1),
        explains_the_rest: true,
    })
}

fn swapped<'a>(entry: &LogEntry<'a>) -> Option<Advice<'a>> {
    let code = &entry.shader.code.tokens;
    let token = code.iter().find(|token| token.text == "gl_Position" && entry.stage == Stage::Fragment)?;
    let has_output = code.iter().any(|token| token.text == "precision" || token.text == "gl_FragColor");
    (!has_output).then(|| Advice {
        message: Some("only a vertex shader has `gl_Position`".into()),
        help: Some("are the shaders swapped? The vertex shader comes first".into()),
        at: Some(token),
        explains_the_rest: true,
    })
}

fn missing_semicolon<'a>(entry: &LogEntry<'a>) -> Option<Advice<'a>> {
    let at = entry.tokens.iter().position(|token| token.line == entry.line && token.text == entry.token)?;
    let (previous, next) = (entry.tokens[..at].last()?, &entry.tokens[at]);
    let ends_a_value =
        previous.is_name() || previous.is_number() || matches!(&*previous.text, ")" | "]" | "++" | "--");
    let starts_a_statement = next.text == "}" || (next.is_name() && previous.line < next.line);
    (entry.says("syntax error") && ends_a_value && starts_a_statement && !previous.in_directive).then(|| {
        Advice {
            message: Some(format!("syntax error before `{}`", next.text)),
            help: Some(format!("a `;` may be missing after `{}`", previous.text)),
            at: Some(previous),
            explains_the_rest: true,
        }
    })
}

fn other_dialect(entry: &LogEntry) -> Option<String> {
    let help = match (entry.shader.code.is_es3(), entry.token, entry.stage) {
        (
            _,
            "gl_FragColor" | "gl_FragCoord" | "gl_FrontFacing" | "gl_PointCoord" | "discard",
            Stage::Vertex,
        ) => "only a fragment shader has this. Are the shaders swapped? The vertex shader comes first",
        (_, "gl_Position" | "gl_PointSize" | "gl_VertexID" | "gl_InstanceID", Stage::Fragment) => {
            "only a vertex shader has this. Pass its value on in a varying, or check that the shaders are not swapped"
        }
        (true, "gl_FragColor" | "gl_FragData", _) => {
            "GLSL ES 3.00 has no built-in colour: declare `out vec4 color;` and write to that"
        }
        (true, "texture2D" | "textureCube" | "texture3D", _) => "in GLSL ES 3.00 it is called `texture`",
        (true, "texture2DLod" | "textureCubeLod", _) => "in GLSL ES 3.00 it is called `textureLod`",
        (true, "texture2DProj", _) => "in GLSL ES 3.00 it is called `textureProj`",
        (_, "iGlobalTime", _) => "Shadertoy has renamed it: write `iTime`",
        (_, "iGlobalFrame", _) => "Shadertoy has renamed it: write `iFrame`",
        (_, "iGlobalDelta", _) => "Shadertoy has renamed it: write `iTimeDelta`",
        (true, "attribute", _) | (true, "varying", Stage::Fragment) => "in GLSL ES 3.00, write `in`",
        (true, "varying", _) => "in GLSL ES 3.00, write `out`",
        (
            false,
            "in" | "out" | "flat" | "layout" | "uint" | "texture" | "texelFetch" | "textureLod"
            | "textureSize" | "gl_VertexID" | "gl_InstanceID" | "gl_FragDepth" | "dFdx" | "dFdy" | "fwidth"
            | "round" | "inverse" | "transpose" | "switch" | "while" | "%" | "&" | "<<" | ">>",
            _,
        ) => {
            "with no `#version` line this is GLSL ES 1.00, which lacks it: start the shader with `#version 300 es`"
        }
        _ => return None,
    };
    Some(help.into())
}

fn conversion(entry: &LogEntry) -> Option<String> {
    let is_integer = |token: &Token| token.text.bytes().all(|byte| byte.is_ascii_digit());
    let on_line: Vec<_> = entry.on_line().collect();
    let literal =
        on_line.windows(2).find(|pair| is_integer(pair[1]) && pair[0].text != "[").map(|pair| &pair[1].text);
    let mixes_types =
        entry.says("cannot convert") || entry.says("wrong operand") || entry.says("return is not matching");
    let help = match literal {
        _ if entry.token == "%" && entry.says("float") => "`%` is for integers: use mod(x, y)".into(),
        Some(literal) if mixes_types && entry.says("const int") && entry.says("float") => {
            format!("GLSL ES has no implicit conversions: write {literal}.0")
        }
        _ if mixes_types && entry.says("int") && entry.says("float") => {
            "GLSL ES has no implicit conversions: use float(x) or int(x)".into()
        }
        _ if entry.says("cannot convert") => {
            "both sides need the same type: build it, as in vec4(rgb, 1.0), or pick from it, as in v.xy"
                .into()
        }
        Some(literal) if entry.says("no matching overloaded") => {
            format!(
                "check the name and the argument types. An int does not pass for a float: {literal} may need to be {literal}.0"
            )
        }
        _ => return None,
    };
    Some(help)
}

fn by_message(entry: &LogEntry) -> Option<String> {
    let help = if entry.says("no precision specified for (float)") {
        "a fragment shader has no default: add `precision highp float;` above its declarations".into()
    } else if entry.says("no precision") {
        let ty = entry.on_line().find(|token| token.text.contains("sampler"))?;
        format!("add `precision highp {};` above it", ty.text)
    } else if entry.says("undeclared identifier") {
        let names = entry.tokens.iter().filter(|token| token.is_name()).map(|token| &*token.text);
        let built_in = [
            "gl_Position",
            "gl_PointSize",
            "gl_VertexID",
            "gl_InstanceID",
            "gl_FragCoord",
            "gl_FragColor",
            "gl_PointCoord",
        ];
        nearest(entry.token, names.chain(built_in))
            .map_or("declare it above this line".into(), |near| format!("did you mean `{near}`?"))
    } else if entry.says("no matching overloaded") {
        "check the name and the argument types, and that the function is defined above this line".into()
    } else if entry.says("missing main") {
        "a shader starts at `void main() { … }`".into()
    } else if entry.says("reserved") {
        "GLSL keeps this word for itself: choose another name".into()
    } else if entry.says("'flat'") {
        "an integer cannot be interpolated: write `flat` before it in both shaders".into()
    } else {
        return None;
    };
    Some(help)
}
