//! Adds code to ANGLE's desktop output that makes up for the driver's faults, or flags them in a storage buffer.
//!
//! Older llvmpipe gives all the loops of one run a shared budget. Once that is spent, every loop silently ends after one
//! pass. So the shader finishes with a loop of four passes, and raises a flag if that makes fewer.

use serde::Serialize;
use smol_str::SmolStr;

use super::logging;
use super::rewriting::{MAIN, rename_main};
use crate::glsl::{Edits, Function, Shader, Shape, tokens};
use crate::values::glsl_type::Base;
use crate::values::limits::MAX_SIZE;
use crate::values::shader_text::Stage;

/// The compiler may peel a pass or two off the loop, so it needs more than that.
pub const PASSES: i32 = 4;
/// Holds `PASSES`. The compiler cannot know that, so it cannot unroll the check.
pub const PASSES_UNIFORM: &str = "shaderbook_passes";
/// The buffer with no flag raised: whether a loop was cut short, and the least `y * MAX_SIZE + x` of a NaN.
pub const NO_FLAGS: [u32; 2] = [0, u32::MAX];

const FLAGS: &str = "layout(std430) buffer ShaderbookFlags { uint shaderbook_cut_short, shaderbook_nan; };";
const LOOP_CHECK: &str = "uniform int shaderbook_passes; int shaderbook_spins = 0;
void shaderbook_check() {
    int passes = 0;
    do { passes++; } while (passes < shaderbook_passes);
    if (passes < shaderbook_passes || shaderbook_spins < 0) shaderbook_cut_short = 1u;
}";
/// In tokens, with every call inlined.
const LARGE_LOOP: u64 = 3000;
const IDLE_DISCARD: &str = "if (gl_FragCoord.x < -1.0) discard;";

#[derive(Default, Serialize)]
pub struct Guards<'a> {
    /// Keeps the compiler from dropping an endless loop, and flags one that the renderer ends early.
    pub against_lost_loops: bool,
    pub against_equal_edges: bool,
    pub against_nan: bool,
    /// llvmpipe compiles a second copy of a fragment shader for whole tiles, unless it may discard.
    pub against_second_copy: bool,
    pub writes_log: bool,
    /// A shader that writes to a buffer runs for hidden fragments too, unless it asks for its tests to come first.
    pub allow_early_tests: bool,
    /// GLSL 4.10 wants both stages to call a varying invariant, and GLSL ES 3.00 only the vertex shader.
    pub invariant_inputs: Vec<&'a str>,
}

pub struct Guarded {
    pub text: String,
    pub raises_flags: bool,
    pub invariant_outputs: Vec<SmolStr>,
}

fn guard_loops(shader: &Shader, edits: &mut Edits) {
    edits.insert(0, LOOP_CHECK);
    // The compiler would drop a loop that has no effect, and all that follows one with no way out.
    for found in shader.loops.iter().filter(|found| !shader.always_ends(found)) {
        edits
            .prefix_statement(&found.body, &format!("shaderbook_spins++; if ({PASSES_UNIFORM} == 0) break;"));
    }
    // Without its optimiser, LLVM takes quadratic time over a loop with no branch. Reading the buffer makes one, and adds 0.
    let mut size_of = shader.inlined_sizes();
    for found in shader.loops.iter().filter(|found| size_of(&found.body) > LARGE_LOOP) {
        edits.prefix_statement(&found.body, "shaderbook_spins += int(shaderbook_cut_short >> 1u);");
    }
    shader.discards().for_each(|discard| edits.prefix_statement(discard, "shaderbook_check();"));
}

/// llvmpipe gives leftover memory for a division by a constant zero, as in `smoothstep(0.5, 0.5, x)`. GPUs give a step.
fn guard_smoothstep(shader: &Shader, edits: &mut Edits) {
    let mut calls = shader.calls.iter().filter(|call| shader.text(call.name) == "smoothstep").peekable();
    if calls.peek().is_some() {
        edits.insert(0, "float shaderbook_smoothstep(float a, float b, float x) { return mix(smoothstep(a, b, x), float(x > a), a == b); }");
        for ty in ["vec2", "vec3", "vec4"] {
            let overloads = format!(
                "{ty} shaderbook_smoothstep({ty} a, {ty} b, {ty} x) {{ return mix(smoothstep(a, b, x), {ty}(greaterThan(x, a)), equal(a, b)); }}
                 {ty} shaderbook_smoothstep(float a, float b, {ty} x) {{ return shaderbook_smoothstep({ty}(a), {ty}(b), x); }}"
            );
            edits.insert(0, overloads);
        }
    }
    calls.for_each(|call| edits.replace(call.name..call.name + 1, "shaderbook_smoothstep"));
}

/// A function that ends without a `return` gives zeros in a browser, and anything at all on the driver.
fn return_zeros(shader: &Shader, edits: &mut Edits) {
    for Function { returns, body, .. } in
        shader.functions.iter().filter(|function| !function.returns.is_array)
    {
        if let (Shape::Basic(ty), Some(body)) = (&returns.shape, body) {
            edits.insert(body.end - 1, format!("return {ty}(0);"));
        }
    }
}

/// A statement that flags NaN in the first colour, if it can be there.
fn nan_check(shader: &Shader) -> Option<String> {
    let output = shader.globals(&["out"]).find(|output| output.location.unwrap_or(0) == 0)?;
    let Shape::Basic(ty) = output.shape else { return None };
    let color = format!(
        "vec4({}{}{})",
        output.name,
        if output.is_array { "[0]" } else { "" },
        ", 0".repeat(4 - usize::from(ty.rows))
    );
    // By its bits, since a compiler may take `isnan` to be always false.
    (ty.base == Base::Float).then(|| {
        format!(
            "if (any(greaterThan(floatBitsToUint({color}) << 1u, uvec4(0xff000000u))))
                 atomicMin(shaderbook_nan, uint(gl_FragCoord.y) * {MAX_SIZE}u + uint(gl_FragCoord.x));"
        )
    })
}

pub fn guarded(stage: Stage, desktop: &str, guards: &Guards) -> Guarded {
    let mut shader = Shader::parse(desktop).expect("ANGLE's output has no macros");
    let invariant_outputs = shader
        .globals(&["out"])
        .map(|output| output.name.clone())
        .filter(|name| shader.is_invariant(name))
        .collect();
    let checks_loops = guards.against_lost_loops && !shader.loops.is_empty();
    let nan_check = (guards.against_nan && stage == Stage::Fragment).then(|| nan_check(&shader)).flatten();
    let (mut edits, raises_flags) = (Edits::default(), checks_loops || nan_check.is_some());
    for input in shader
        .globals(&["in"])
        .filter(|input| guards.invariant_inputs.contains(&&*input.name) && !shader.is_invariant(&input.name))
    {
        edits.insert(input.scope.start + 1, format!("invariant {};", input.name));
    }
    return_zeros(&shader, &mut edits);
    if guards.against_equal_edges {
        guard_smoothstep(&shader, &mut edits);
    }
    if raises_flags || guards.writes_log {
        let decides_depth_test = shader.discards().next().is_some() || shader.uses_global("gl_FragDepth");
        let mut extensions = vec!["GL_ARB_shader_storage_buffer_object"];
        extensions.extend(guards.writes_log.then_some("GL_ARB_shading_language_420pack"));
        if stage == Stage::Fragment
            && (guards.writes_log || (guards.allow_early_tests && !decides_depth_test))
        {
            extensions.push("GL_ARB_shader_image_load_store");
            edits.insert(0, "layout(early_fragment_tests) in;");
        }
        shader
            .code
            .directives
            .extend(extensions.iter().map(|name| tokens(&format!("extension {name} : require"))));
        edits.insert(0, FLAGS);
    }
    if checks_loops {
        guard_loops(&shader, &mut edits);
    }
    let [start, end] =
        if guards.writes_log { logging::connect(stage, &shader, &mut edits) } else { Default::default() };
    let last = [
        checks_loops.then_some("shaderbook_check();"),
        nan_check.as_deref(),
        (guards.against_second_copy && stage == Stage::Fragment).then_some(IDLE_DISCARD),
    ];
    let last: String = last.into_iter().flatten().collect();
    if guards.writes_log || !last.is_empty() {
        rename_main(&shader, &mut edits);
        edits.insert(shader.code.tokens.len(), format!("void main() {{ {start} {MAIN}(); {end} {last} }}"));
    }
    Guarded { text: shader.code.print(edits), raises_flags, invariant_outputs }
}
