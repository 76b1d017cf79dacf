use super::*;

fn expanded(source: &str) -> String {
    preprocess(source).unwrap().tokens.iter().map(|token| &*token.text).collect::<Vec<_>>().join(" ")
}

fn parsed(source: &str) -> Shader {
    let shader = Shader::parse(source).unwrap();
    assert_eq!(shader.error, None, "{source}");
    shader
}

#[test]
fn the_preprocessor_follows_the_rules_of_c() {
    for (source, expected) in [
        ("1e5 1.e-3+.5 0xe+1 a<<=b--", "1e5 1.e-3 + .5 0xe + 1 a <<= b --"),
        ("a /* // */ b // c \\\n d\n e\\\nf /* open", "a b ef"),
        ("#define MAX(a, b) max(a, b)\nMAX(MAX(1, 2), f(3, 4))", "max ( max ( 1 , 2 ) , f ( 3 , 4 ) )"),
        ("#define F(x) x\n#define G F\nG(1) G F (2)", "1 F 2"),
        ("#define A A + B\n#define B A\n#define SAME(x) x\nA SAME(A)", "A + A A + A"),
        ("#define F (x)\nF(1)", "( x ) ( 1 )"),
        ("#define F(x) [x]\nF(\n#if 0\n1\n#else\n2\n#endif\n) F()", "[ 2 ] [ ]"),
        ("#define A 1 /*\n*/ 2\nA\n#undef A\nA", "1 2 A"),
        (
            "#if 0\n#if 1\na\n#else\nb\n#endif\n#elif 1 + 2 * 3 == 7 && !defined(X)\nc\n#elif 1\nd\n#endif",
            "c",
        ),
        ("#if defined GL_ES && 010 == 0x8 && 1 - 1 - 1 < 0\na\n#endif", "a"),
        ("#version 300 es\n__VERSION__ __LINE__\n#line 40\n__LINE__", "300 2 40"),
    ] {
        assert_eq!(expanded(source), expected, "{source}");
    }
}

#[test]
fn a_token_has_its_place_or_that_of_its_macro() {
    let source = "#define U(name) uniform \\\n float name\nU(\nk);";
    let places: Vec<_> = preprocess(source)
        .unwrap()
        .tokens
        .into_iter()
        .map(|token| (&source[token.span], token.line))
        .collect();
    assert_eq!(places, [("U", 3), ("U", 3), ("k", 4), (";", 4)]);
}

#[test]
fn a_name_means_its_innermost_declaration() {
    let shader = parsed(
        "uniform float a, b, c; uniform Block { float d, e; }; void f(vec2 b, out float c);
         void main() { float a = a; for (int b = 0; b < 2; b++) f(vec2(d), a); { float c; c = 1.0; } }",
    );
    let used: Vec<_> = shader.global_references().map(|reference| shader.text(reference.token)).collect();
    assert_eq!(used, ["a", "d"]);
    let written = shader.references.iter().filter(|reference| reference.is_written);
    assert_eq!(written.map(|reference| shader.text(reference.token)).collect::<Vec<_>>(), ["b", "a", "c"]);
    assert_eq!(
        shader.globals(&["uniform", "out"]).map(Declaration::linked_name).collect::<Vec<_>>(),
        ["a", "b", "c", "Block"]
    );
}

#[test]
fn the_rarer_forms_are_read() {
    parsed("struct layout { int uint; } smooth; void main(void) { float case = 1.0; case = 2.0; }");
    let shader = parsed(
        "#version 300 es
         layout(std140) uniform; layout(location = 2) out highp vec4[3] colors; invariant gl_Position;
         struct { int a[2], b; } anonymous; const int N = 2; float[N] pair(float[2], int) { return float[](1., 2.); }
         void main() { float[N] p = pair(float[N](0., 1.), 1), q; while (bool b = p.length() > 1) do ; while (false);
             switch (N) { case 1 + 1: default: p[0] += true ? q[0], 1. : -++q[1]; } for (;;) if (true) break; else discard; }",
    );
    let colors = shader.globals(&["out"]).next().unwrap();
    assert_eq!((colors.type_name(), colors.location), ("vec4[3]".into(), Some(2)));
    assert_eq!((shader.loops.len(), shader.exits.len(), shader.is_invariant("gl_Position")), (3, 2, true));
}

#[test]
fn what_follows_an_error_is_still_read() {
    let shader =
        Shader::parse("void f() { float a = ; g(1 2) } } ) uniform float k; void main() { vec2 late = ")
            .unwrap();
    assert_eq!(shader.declarations.iter().map(|found| &*found.name).collect::<Vec<_>>(), ["a", "k", "late"]);
    assert!(shader.error.is_some() && shader.function_body("main").is_some());
}

#[test]
fn no_text_crashes_it() {
    for opening in ["(", "{", "a[", "if (a) ", "struct { ", "f(", "a ? ", "#if (", "#define F(x) x\nF("] {
        Shader::parse(&format!("{opening}{}", opening.rsplit(['\n', '#']).next().unwrap().repeat(5000))).ok();
    }
    let pieces: Vec<_> = "( ) { } [ ] ; , = . ? : a b é 1 float struct uniform layout for if do return \n \n#define \n#if \n#else defined \\\n".split(' ').collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let source: String =
            (0..random.usize(..40)).flat_map(|_| [*random.choice(&pieces).unwrap(), " "]).collect();
        let shader = Shader::parse(&source).unwrap();
        assert!(shader.code.tokens.iter().all(|token| source.get(token.span.clone()).is_some()), "{source}");
    }
}

#[test]
fn a_call_is_counted_where_it_stands_and_a_loop_for_each_turn() {
    let sizes = |main: &str| {
        let shader = parsed(&format!("int a; void f() {{ a++; }} void main() {{ {main} }}"));
        (shader.inlined_sizes()(&shader.function_body("main").unwrap()), shader.executed_size())
    };
    // With its braces, the body of `f` has 5 tokens. That of a loop around a call has 6 more.
    assert_eq!(sizes("f(); f();"), (10 + 2 * 5, 10 + 2 * 5));
    assert_eq!(sizes("while (a < a) { f(); }"), (14 + 5, 14 + 5 + 99 * 11));
    let thrice = "for (int i = 0; i < 3; i++) { f(); }";
    assert_eq!(sizes(thrice), (22 + 5, 22 + 5 + 2 * 11));
    assert_eq!(
        sizes(&format!("for (int j = 0; j < 4; j++) {{ {thrice} }}")),
        (38 + 5, 16 + 4 * (22 + 5 + 2 * 11))
    );
}

#[test]
fn only_a_loop_that_must_end_is_known_to() {
    for (code, always_ends, turns) in [
        ("for (int i = -1; i <= 1; i++) {}", true, Some(3)),
        ("for (highp int i = 9; (i > 0); (--i)) {}", true, Some(9)),
        ("for (float t = 1.0; t >= 0.0; t -= 0.25) {}", true, Some(5)),
        ("for (float t = 0.0; t < 1e1; t += 4.0) {}", true, Some(3)),
        ("for (int i = 5; i < 0; i++) {}", true, Some(0)),
        ("for (int i = 0; i < n; i++) {}", true, None),
        ("for (int i = 0; i <= n; i++) {}", false, None),
        ("for (int i = 0; i < 9; i--) {}", false, None),
        ("for (int i = 0; i < 9; n++) {}", false, None),
        ("for (int i = 0; i != 9; i += 2) {}", false, None),
        ("for (int i = 9; i > 0; i += 0) {}", false, None),
        ("for (int i = 0; i < 9; i++) { i--; }", false, None),
        ("for (int i = 0; i <= 2147483647; i++) {}", false, None),
        ("for (uint i = 9u; i >= 0u; i--) {}", false, None),
        ("for (float t = 0.0; t < 1.0; t += 1e-9) {}", false, None),
        ("while (n < 9) { n++; }", false, None),
    ] {
        let shader = parsed(&format!("int n; void main() {{ {code} }}"));
        assert_eq!(
            (shader.always_ends(&shader.loops[0]), shader.turns(&shader.loops[0])),
            (always_ends, turns),
            "{code}"
        );
    }
}
