"""Writes one random scene twice: in Rust for shaderbook, and in JavaScript for plain WebGL2."""

import json
import random
import re

SIZE = 96
VERTEX = """#version 300 es
layout(std140) uniform Placing { float scale; mat2 turn; vec2 shifts[2]; };
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 tint;
layout(location = 2) in int nudge;
out vec4 blended;
flat out vec4 last;
void main() {
    vec2 shift = shifts[gl_InstanceID] + float(nudge) / 12.0;
    gl_Position = vec4(turn * position.xy * scale + shift * position.w, position.zw);
    gl_PointSize = 6.0;
    blended = last = tint;
}"""
FRAGMENT = """#version 300 es
precision highp float;
struct Ink {{ vec4 gain; float level; }};
uniform Ink ink;
uniform highp {sampler} image;
in vec4 blended;
flat in vec4 last;
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 second;
void main() {{ vec3 at = blended.xyz * 2.0 - 0.5; {body} color *= ink.gain; second = color.bgra; }}"""
PLAIN_BODIES = [
    "color = blended;",
    "color = last;",
    "color = gl_FrontFacing ? blended : last.bgra;",
    "if (blended.r < 0.4) discard; color = last;",
]
TEXTURES = {
    "sampler2D": ("TEXTURE_2D", "texture(4, 4, ", 1, "at.xy"),
    "sampler3D": ("TEXTURE_3D", "texture_3d(4, 4, 4, ", 4, "at"),
    "sampler2DArray": ("TEXTURE_2D_ARRAY", "texture_array(4, 4, 2, ", 2, "at"),
    "samplerCube": ("TEXTURE_CUBE_MAP", "cube_texture(4, ", 6, "at - 0.5"),
}
COMPARES = ["LESS", "LEQUAL", "GREATER", "GEQUAL", "NOTEQUAL", "ALWAYS"]
FACTORS = ["ZERO", "ONE", "CONSTANT_COLOR", "ONE_MINUS_CONSTANT_COLOR"] + [
    minus + name for minus in ("", "ONE_MINUS_") for name in ("SRC_COLOR", "SRC_ALPHA", "DST_COLOR", "DST_ALPHA")
]
EQUATIONS = ["FUNC_ADD", "FUNC_ADD", "FUNC_SUBTRACT", "FUNC_REVERSE_SUBTRACT", "MIN", "MAX"]
OPERATIONS = ["KEEP", "ZERO", "REPLACE", "INCR", "DECR", "INVERT", "INCR_WRAP", "DECR_WRAP"]
CAPABILITIES = ["BLEND", "CULL_FACE", "DEPTH_TEST", "SCISSOR_TEST", "STENCIL_TEST", "POLYGON_OFFSET_FILL"]
MODES = ["TRIANGLES"] * 4 + ["TRIANGLE_STRIP", "TRIANGLE_FAN", "POINTS", "LINES", "LINE_STRIP", "LINE_LOOP"]


class Scene:
    def __init__(self, seed, portable):
        """A portable scene leaves out what GL lets each renderer do in its own way."""
        self.rng, self.portable = random.Random(seed), portable
        self.antialias = self.is_antialiased(seed)
        self.rust = [f"let gl = {'antialiased_' * self.antialias}canvas({SIZE}, {SIZE});"]
        self.js, self.scissor_corners = [], []
        self.compose(seed)

    def is_antialiased(self, seed):
        return seed % 8 == 7

    def compose(self, seed):
        self.frame(self.offscreen() if seed % 3 == 2 else None)

    def both(self, rust, js):
        self.rust.append(rust)
        self.js.append(js)

    def call(self, name, *arguments):
        def spell(prefix):
            return ", ".join(
                re.sub(r"[A-Z_]+", prefix + r"\g<0>", one) if isinstance(one, str) else json.dumps(one)
                for one in arguments
            )

        camel = re.sub(r"_(.)", lambda letter: letter[1].upper(), name)
        self.both(f"gl.{name}({spell('')});", f"gl.{camel}({spell('gl.')});")

    def units(self, count):
        return [self.rng.randrange(17) / 16 for _ in range(count)]

    def change_state(self):
        pick, among, rng = self.rng.choice, self.rng.choices, self.rng
        box = [rng.randrange(-8, 24), rng.randrange(-8, 24), SIZE, SIZE * 3 // 4]
        calls = [("enable", pick(CAPABILITIES)) for _ in range(10)] + [
            ("disable", pick(CAPABILITIES)),
            ("viewport", *box),
            ("scissor", *box),
            ("depth_func", pick(COMPARES)),
            ("depth_mask", rng.random() < 0.7),
            ("depth_range", *sorted(rng.sample([0.0, 0.2, 0.7, 1.0], 2))),
            # The size of a unit is each renderer's own, so only the slope's share can be large.
            ("polygon_offset", pick([-9.0, 9.0]), pick([-1.0, 1.0]) * (1 if self.portable else 2e6)),
            ("color_mask", *(rng.random() < 0.8 for _ in range(4))),
            ("cull_face", pick(["FRONT", "BACK"])),
            ("front_face", pick(["CW", "CCW"])),
            ("blend_func", *among(FACTORS, k=2)),
            ("blend_func_separate", *among(FACTORS, k=4)),
            ("blend_equation", pick(EQUATIONS)),
            ("blend_equation_separate", *among(EQUATIONS, k=2)),
            ("blend_color", *self.units(4)),
            ("stencil_func", pick(COMPARES + ["EQUAL"]), rng.randrange(3), pick([255, 1, 6])),
            ("stencil_op", *among(OPERATIONS, k=3)),
            ("stencil_op_separate", pick(["FRONT", "BACK"]), *among(OPERATIONS, k=3)),
            ("stencil_mask", pick([255, 3, 1])),
            ("clear_depth", pick([0.4, 0.6, 1.0])),
            ("clear_stencil", rng.randrange(3)),
            ("clear", pick(["DEPTH_BUFFER_BIT", "STENCIL_BUFFER_BIT | DEPTH_BUFFER_BIT"])),
        ]
        for call in rng.sample(calls, 5):
            self.call(*call)
            if call[0] == "scissor":
                self.scissor_corners.append(box[:2])

    def frame(self, rendered=None):
        self.call("clear_color", *self.units(4))
        self.call("clear", "COLOR_BUFFER_BIT")
        for _ in range(self.rng.randint(3, 5)):
            self.change_state()
            self.draw(rendered)

    def offscreen(self):
        """Draws into a framebuffer, and gives one of its textures in each language."""
        formats = self.rng.choices(["RGBA8", "RGBA16F", "RGBA32F"], k=2)
        self.both(
            f"let target = gl.framebuffer_with({SIZE}, {SIZE}, &[{', '.join(formats)}]); gl.bind_framebuffer(&target);",
            f"const textures = framebuffer({SIZE}, {formats});",
        )
        self.frame()
        self.both("gl.bind_framebuffer(None);", "gl.bindFramebuffer(gl.FRAMEBUFFER, null);")
        index = self.rng.randrange(3)
        return ("target.depth_texture()" if index == 2 else f"target.texture_at({index})", f"textures[{index}]")

    def choose_shader(self, rendered):
        rng, sampler = self.rng, self.rng.choice(list(TEXTURES))
        target, constructor, layers, place = TEXTURES[sampler]
        if rendered and rng.random() < 0.6:
            sampler, body = "sampler2D", "color = texelFetch(image, ivec2(gl_FragCoord.yx), 0);"
            setup = (f'gl.uniform("image", {rendered[0]});', f"gl.bindTexture(gl.TEXTURE_2D, {rendered[1]});")
        elif rng.random() < 0.4:
            body, is_float = f"color = textureLod(image, {place}, ink.level);", rng.random() < 0.3
            texels = [rng.randrange(256) for _ in range(64 * layers)]
            texels = [round(texel / 255, 3) for texel in texels] if is_float else texels
            least = rng.choice(["NEAREST", "LINEAR", "LINEAR_MIPMAP_LINEAR", "NEAREST_MIPMAP_NEAREST"])
            most, mipmaps = rng.choice(["NEAREST", "LINEAR"]), rng.random() < 0.85
            s, t, r = rng.choices(["REPEAT", "CLAMP_TO_EDGE", "MIRRORED_REPEAT"], k=3)
            setup = (
                f'gl.uniform("image", gl.{constructor}{texels}).filter({least}, {most}).wrap({s}, {t}).wrap_r({r}){".generate_mipmap()" * mipmaps});',
                f"texture(gl.{target}, {layers}, {texels}, {json.dumps([is_float, mipmaps, least, most, s, t, r])});",
            )
        else:
            body, setup = rng.choice(PLAIN_BODIES), ("", "")
        shaders = f"{json.dumps(VERTEX)}, {json.dumps(FRAGMENT.format(sampler=sampler, body=body))}"
        self.both(f"gl.use_program(&gl.program({shaders}));", f"program({shaders});")
        self.both(*setup)

    def draw(self, rendered):
        # Which samples a line covers is each renderer's own choice.
        modes = [mode for mode in MODES if not (self.portable and self.antialias and "LINE" in mode)]
        rng, mode = self.rng, self.rng.choice(modes)
        if self.portable and "TRIANGLE" not in mode:
            # SwiftShader offsets lines too, and not the same way on every run.
            self.call("disable", "POLYGON_OFFSET_FILL")
        self.choose_shader(rendered)
        gain, level = [0.5 + part / 2 for part in self.units(4)], rng.choice([0.0, 0.25, 1.0])
        turn, shifts = rng.choice([[1, 0, 0, 1], [0, 1, -1, 0], [-1, 0, 0, 1]]), [0.0, 0.0, 0.125, -0.25]
        self.both(
            f'gl.uniform("ink.gain", {gain}); gl.uniform("ink.level", {level}); gl.uniform("scale", 0.5); gl.uniform("turn", {turn}); gl.uniform("shifts", {shifts});',
            f"ink({gain}, {level}); block({[0.5, 0, 0, 0, *turn[:2], 0, 0, *turn[2:], 0, 0, *shifts[:2], 0, 0, *shifts[2:], 0, 0]});",
        )
        # The two snap a vertex to grids of different fineness, so ours lie on the coarser one. GL leaves it
        # open what becomes of a point whose centre is outside, so points and lines stay inside.
        reach, positions = (80 if "TRIANGLE" in mode else 30), []
        for _ in range(6):
            w = rng.choice([1.0, 1.0, 2.0])
            positions += [(rng.randint(-reach, reach) * 4 + 1) / 128 * w for _ in "xy"] + [
                rng.uniform(-1.1, 1.1) * w,
                w,
            ]
        tints, nudges = [rng.randrange(256) for _ in range(48)], [rng.randint(-1, 1) for _ in range(2)]
        self.both(
            f'gl.attribute("position", 4, {positions}); gl.attribute("nudge", 1, buffer({nudges}).divisor(1));'
            f'gl.attribute("tint", 4, buffer(Vec::<u8>::from({tints})).normalized().stride(8).offset(4));',
            f"attributes({positions}, {tints}, {nudges});",
        )
        instances = rng.randint(1, 2)
        if rng.random() < 0.5:
            self.call("draw_arrays_instanced", mode, rng.randrange(2), rng.randint(3, 5), instances)
        else:
            indices = rng.sample(range(6), 3) + [255] + rng.sample(range(6), 4)
            self.both(
                f"gl.draw_elements_instanced({mode}, Vec::<u8>::from({indices}), {instances});",
                f"fill(gl.ELEMENT_ARRAY_BUFFER, new Uint8Array({indices})); gl.drawElementsInstanced(gl.{mode}, 8, gl.UNSIGNED_BYTE, 0, {instances});",
            )
