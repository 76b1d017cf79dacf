//! Detects llvmpipe ending a shader's loops early.
//!
//! All the loops of one run share a budget, and once it is spent every loop ends after a single
//! pass, silently. So the shader finishes with a loop of two passes, and raises a flag in a
//! storage buffer if that makes only one. The user's own iterations cost nothing extra.

use crate::glsl::{Token, closing, splice, tokens};

pub const BUDGET: u32 = 65_535;
/// Always 2. The compiler cannot know that, so it cannot unroll the check.
pub const TWO: &str = "shaderbook_two";

const CHECK: &str = "
layout(std430) buffer ShaderbookFlag { uint shaderbook_cut_short; };
uniform int shaderbook_two;
void shaderbook_check() {
    int passes = 0;
    do { passes++; } while (passes < shaderbook_two);
    if (passes < 2) shaderbook_cut_short = 1u;
}
";

/// Whether a loop's header is ANGLE's spelling of `for (int i = …; i < …; i++)`, which always ends.
fn counts_up(header: &[Token]) -> bool {
    let words: Vec<_> =
        header.iter().map(|token| token.text).filter(|word| !matches!(*word, "(" | ")")).collect();
    matches!(
        words.split(|word| *word == ";").collect::<Vec<_>>()[..],
        [["int", i, ..], [j, "<", ..], [k, "+", "+"] | ["+", "+", k]] if i == j && j == k
    )
}

/// Adds the check to ANGLE's desktop output.
pub fn guarded(desktop: &str) -> String {
    let tokens = tokens(desktop);
    let mut edits = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        match token.text {
            "main" => edits.push((token.span(), "shaderbook_main".into())),
            "discard" => edits
                .push((token.start..tokens[at + 1].span().end, "{ shaderbook_check(); discard; }".into())),
            "do" | "for" | "while" => {
                let header_end = if token.text == "do" { Some(at) } else { closing(&tokens, at + 1) };
                // With no way out of a loop, the compiler would drop all that follows it, our check too.
                if let Some(end) = header_end
                    && let Some(body) = tokens.get(end + 1).filter(|body| body.text == "{")
                    && !counts_up(&tokens[at + 1..=end])
                {
                    edits.push((body.span(), format!("{{ if ({TWO} == 0) break;")));
                }
            }
            _ => {}
        }
    }
    let code_start = tokens.iter().find(|token| !token.in_directive).map_or(0, |token| token.start);
    edits.push((
        code_start..code_start,
        format!("#extension GL_ARB_shader_storage_buffer_object : require{CHECK}"),
    ));
    splice(desktop, edits) + "void main() { shaderbook_main(); shaderbook_check(); }\n"
}
