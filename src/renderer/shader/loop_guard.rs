//! Detects llvmpipe ending a shader's loops early.
//!
//! All the loops of one run share a budget, and once it is spent every loop ends after a single
//! pass, silently. So the shader finishes with a loop of four passes, and raises a flag in a
//! storage buffer if that makes fewer. The user's own iterations cost nothing extra.

use crate::glsl::{Token, closing, splice, tokens};

pub const BUDGET: u32 = 65_535;
/// The compiler may peel a pass or two off the loop, so it needs more than that.
pub const PASSES: i32 = 4;
/// Holds `PASSES`. The compiler cannot know that, so it cannot unroll the check.
pub const UNIFORM: &str = "shaderbook_passes";

const CHECK: &str = "
layout(std430) buffer ShaderbookFlag { uint shaderbook_cut_short; };
uniform int shaderbook_passes;
int shaderbook_spins = 0;
void shaderbook_check() {
    int passes = 0;
    do { passes++; } while (passes < shaderbook_passes);
    if (passes < shaderbook_passes || shaderbook_spins < 0) shaderbook_cut_short = 1u;
}
";

/// Whether a loop is ANGLE's spelling of `for (int i = …; i < …; i++)` and leaves `i` alone, and so always ends.
fn counts_up(header: &[Token], body: &[Token]) -> bool {
    let words: Vec<_> =
        header.iter().map(|token| token.text).filter(|word| !matches!(*word, "(" | ")")).collect();
    let changes = |i: &str| {
        body.windows(3).any(|three| match [three[0].text, three[1].text, three[2].text] {
            [name, "=", "="] | [name, "<" | ">" | "!", "="] if name == i => false,
            [name, "=", _] | [name, _, "="] | [name, "-", "-"] | ["-", "-", name] => name == i,
            _ => false,
        })
    };
    matches!(words.split(|word| *word == ";").collect::<Vec<_>>()[..],
[["int", i, ..], [j, "<", ..], [k, "+", "+"] | ["+", "+", k]] if i == j && j == k && !changes(i))
}

/// Adds the check to ANGLE's desktop output. A shader that writes to a buffer is run for hidden
/// fragments too, unless it asks for `early_tests`.
pub fn guarded(desktop: &str, early_tests: bool) -> String {
    let tokens = tokens(desktop);
    let mut edits = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        match token.text {
            "main" => edits.push((token.span(), "shaderbook_main".into())),
            "discard" => edits
                .push((token.start..tokens[at + 1].span().end, "{ shaderbook_check(); discard; }".into())),
            "do" | "for" | "while" => {
                let header_end = if token.text == "do" { Some(at) } else { closing(&tokens, at + 1) };
                // The compiler would drop a loop that has no effect, and all that follows one with no way out.
                if let Some(end) = header_end
                    && let Some(body) = tokens.get(end + 1).filter(|body| body.text == "{")
                    && !counts_up(
                        &tokens[at + 1..=end],
                        &tokens[end + 1..closing(&tokens, end + 1).unwrap_or(end + 1)],
                    )
                {
                    edits.push((body.span(), format!("{{ shaderbook_spins++; if ({UNIFORM} == 0) break;")));
                }
            }
            _ => {}
        }
    }
    let code_start = tokens.iter().find(|token| !token.in_directive).map_or(0, |token| token.start);
    let early = if early_tests {
        "#extension GL_ARB_shader_image_load_store : require\nlayout(early_fragment_tests) in;"
    } else {
        ""
    };
    edits.push((
        code_start..code_start,
        format!("#extension GL_ARB_shader_storage_buffer_object : require\n{early}{CHECK}"),
    ));
    splice(desktop, edits) + "void main() { shaderbook_main(); shaderbook_check(); }\n"
}
