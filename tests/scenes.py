"""Cells and colours that several tests use."""

RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)
WHITE, BLACK, GREY, CLEAR = (255, 255, 255, 255), (0, 0, 0, 255), (128, 128, 128, 255), (0, 0, 0, 0)

HELPERS = r"""
const COVER: &str = "#version 300 es
void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0, 1); }";

fn shade(gl: &Canvas, declarations: &str, body: &str) -> Canvas {
    let fragment = format!("#version 300 es\nprecision highp float; out vec4 color; {declarations} void main() {{ {body} }}");
    gl.use_program(&gl.program(COVER, fragment));
    gl.draw_arrays(TRIANGLES, 0, 3);
    gl.clone()
}

fn solid(rgb: &str) -> Canvas {
    shade(&canvas(8, 8), "", &format!("color = vec4({rgb}, 1);"))
}

/// A draw that would take many minutes on any renderer.
fn slow_draw(gl: &Canvas) {
    let body = "for (int i = 0; i < 60000; i++) color += sin(color.yzwx + gl_FragCoord);";
    gl.use_program(&gl.program(COVER, format!("#version 300 es\nprecision highp float; out vec4 color; void main() {{ {body} }}")));
    gl.draw_arrays_instanced(TRIANGLES, 0, 3, 300);
}
"""


def toy(body, header=""):
    return f"%%shader {header}\nvoid mainImage(out vec4 c, in vec2 p) {{ {body} }}"


def near(actual, expected, levels=1):
    return all(abs(one - other) <= levels for one, other in zip(actual, expected, strict=True))


# It is red only if it has counted every frame since the one that filled its buffer.
COUNTER = toy("c = iFrame == 0 ? vec4(1000) : texture(iChannel0, p) + 1.0;", "COUNT 4x4 iChannel0=self")
COUNTED = toy("c.r = float(texture(iChannel0, p).r == float(iFrame + 1000));", "40x40 iChannel0=COUNT")
