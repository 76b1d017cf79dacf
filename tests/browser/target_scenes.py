"""Random scenes that each go through one kind of texture or render target, in Rust and in plain WebGL2."""

import json

from tests.browser.random_scenes import CAPABILITIES, SIZE, Scene

FLOATS = ["R8", "RG8", "RGB8", "SRGB8_ALPHA8", "R16F", "RG16F", "RGBA16F", "R32F", "RG32F", "R11F_G11F_B10F"]
INTEGERS = [
    f"{channels}{bits}{sign}" for channels in ("R", "RG", "RGBA") for bits in (8, 16, 32) for sign in ("I", "UI")
]
DEPTHS = ["DEPTH24_STENCIL8", "DEPTH_COMPONENT16", "DEPTH_COMPONENT32F"]
COVER = """#version 300 es
out vec2 uv;
void main() { uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0; gl_Position = vec4(uv * 2.0 - 1.0, 0, 1); }"""
SHOWING = """#version 300 es
precision highp float; precision highp int;
uniform highp {sampler} image; in vec2 uv; out {output} color;
void main() {{ color = {color}; }}"""
FETCH = "texelFetch(image, ivec2(gl_FragCoord), 0)"
MOVING = """#version 300 es
out vec4 moved;
void main() {{ int n = gl_VertexID * {}; moved = vec4(ivec2(n % 31, n * n % 29) - 15, n % 7 - 3, 16) / 16.0; }}"""
WHOLE = [0, 0, SIZE, SIZE]


class TargetScene(Scene):
    def is_antialiased(self, seed):
        return False

    def compose(self, seed):
        self.turn = seed // len(KINDS)
        KINDS[seed % len(KINDS)](self)

    def in_turn(self, choices):
        """Seed by seed, every choice comes up."""
        return choices[self.turn % len(choices)]

    def reset(self):
        for capability in CAPABILITIES:
            self.call("disable", capability)
        self.call("color_mask", True, True, True, True)
        self.call("viewport", *WHOLE)

    def to_canvas(self):
        self.both("gl.bind_framebuffer(None);", "gl.bindFramebuffer(gl.FRAMEBUFFER, null);")

    def cover(self, color, sampler="sampler2D", output="vec4", image=("", "")):
        shaders = f"{json.dumps(COVER)}, {json.dumps(SHOWING.format(sampler=sampler, output=output, color=color))}"
        self.both(f"gl.use_program(&gl.program({shaders}));", f"program({shaders});")
        self.both(image[0] and f'gl.uniform("image", {image[0]});', image[1] and f"bind({image[1]});")
        self.call("draw_arrays", "TRIANGLES", 0, 3)

    def show(self, rust, js, color=FETCH, sampler="sampler2D"):
        self.to_canvas()
        self.reset()
        self.cover(color, sampler, image=(rust, js))

    def flat(self, name, colors, depth=DEPTHS[0]):
        parts = ", ".join(f'storage("TEXTURE_2D", "{one}", 1, {SIZE})' for one in [*colors, depth])
        self.both(
            f"let {name} = gl.framebuffer_with({SIZE}, {SIZE}, &[{', '.join(colors)}]).with_depth({depth}); gl.bind_framebuffer(&{name});",
            f"const {name} = [{parts}], {name}_framebuffer = attach({name});",
        )

    def blit(self, name, source, target, planes, filter, buffer=0):
        self.both(
            f"gl.blit_framebuffer({name}.texture_at({buffer}), {source}, {target}, {planes}, {filter});",
            f"gl.bindFramebuffer(gl.READ_FRAMEBUFFER, {name}_framebuffer); gl.readBuffer(gl.COLOR_ATTACHMENT{buffer});"
            f"gl.blitFramebuffer(...{source}, ...{target}, gl.{planes.replace('| ', '| gl.')}, gl.{filter});"
            "gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null);",
        )

    def color_formats(self):
        self.flat("target", [self.in_turn(FLOATS), "RGBA8"])
        self.frame()
        self.show("target.texture()", "target[0]")

    def depth_formats(self):
        self.flat("target", ["RGBA8"], self.in_turn(DEPTHS))
        self.call("enable", "DEPTH_TEST")
        self.frame()
        self.show("target.depth_texture()", "target[1]", f"vec4(fract({FETCH}.r * vec3(1, 4, 16)), 1)")

    def clearing_one_buffer(self):
        self.flat("target", ["RGBA8", self.in_turn(FLOATS)])
        self.frame()
        self.call("enable", "SCISSOR_TEST")
        self.call("scissor", 8, 8, 40, 70)
        index, color, depth = self.rng.randrange(2), self.units(4), self.rng.choice([0.3, 0.6])
        self.both(
            f"gl.clear_buffer(COLOR, {index}, {color}); gl.clear_buffer(DEPTH | STENCIL, 0, [{depth}, 1.0]);",
            f"gl.clearBufferfv(gl.COLOR, {index}, {color}); gl.clearBufferfi(gl.DEPTH_STENCIL, 0, {depth}, 1);",
        )
        self.reset()
        self.call("enable", "DEPTH_TEST")
        self.draw(None)
        self.show(f"target.texture_at({self.turn % 2})", f"target[{self.turn % 2}]")

    def integer_formats(self):
        format = self.in_turn(INTEGERS)
        prefix, shift = ("u", 0) if format.endswith("UI") else ("i", 60)
        self.flat("target", [format])
        color = [self.rng.randrange(120) - shift for _ in range(4)]
        self.both(f"gl.clear_buffer(COLOR, 0, {color});", f"gl.clearBuffer{prefix.strip('i')}iv(gl.COLOR, 0, {color});")
        self.call("viewport", 10, 20, 64, 64)
        self.cover(f"{prefix}vec4(ivec4(gl_FragCoord.xyyx) - {shift})", output=f"{prefix}vec4")
        self.show("target.texture()", "target[0]", f"(vec4({FETCH}) + {shift}.0) / 128.0", f"{prefix}sampler2D")

    def faces_and_layers(self):
        kind, call, sampler, layers, place = self.in_turn(
            [
                (
                    "TEXTURE_CUBE_MAP",
                    f"cube_framebuffer({SIZE}",
                    "samplerCube",
                    0,
                    "vec3(uv * 3.0 - 1.49, uv.x - uv.y)",
                ),
                (
                    "TEXTURE_2D_ARRAY",
                    f"framebuffer_array({SIZE}, {SIZE}, 3",
                    "sampler2DArray",
                    3,
                    "vec3(uv, uv.x * 2.9)",
                ),
                ("TEXTURE_3D", f"framebuffer_3d({SIZE}, {SIZE}, 3", "sampler3D", 3, "uv.xyx"),
            ]
        )
        reads_depth = self.turn % 2 and kind != "TEXTURE_3D"
        depth = (kind, layers) if reads_depth else ("TEXTURE_2D_ARRAY", 6)
        self.both(
            f"let target = gl.{call}, &[RGBA8]);",
            f'const target = [storage("{kind}", "RGBA8", 1, {SIZE}, {layers}), storage("{depth[0]}", "{DEPTHS[0]}", 1, {SIZE}, {depth[1]})];',
        )
        for layer in range(layers or 6):
            self.both(f"gl.bind_framebuffer(&target.layer({layer}));", f"attach(target, 0, {layer});")
            self.reset()
            self.call("enable", "DEPTH_TEST")
            self.call("clear_color", *self.units(4))
            self.call("clear", "COLOR_BUFFER_BIT | DEPTH_BUFFER_BIT")
            self.draw(None)
        image = "target.depth_texture()" if reads_depth else "target.texture().filter(NEAREST, NEAREST)"
        self.show(image, f"target[{int(reads_depth)}]", f"textureLod(image, {place}, 0.0)", sampler)

    def levels_drawn_from_the_last(self):
        filter = "LINEAR_MIPMAP_LINEAR"
        self.both(
            f"let target = framebuffer({SIZE}, {SIZE}).with_levels(3); target.texture().filter({filter}, LINEAR); gl.bind_framebuffer(&target);",
            f'const target = [storage("TEXTURE_2D", "RGBA8", 3, {SIZE}, 0, "{filter}"), storage("TEXTURE_2D", "{DEPTHS[0]}", 3, {SIZE})]; attach(target);',
        )
        self.frame()
        self.reset()

        def limit(base, most):
            self.both(
                f"target.texture().level_range({base}, {most});",
                f"bind(target[0]); gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_BASE_LEVEL, {base}); gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, {most});",
            )

        for level in (1, 2):
            limit(level - 1, level - 1)
            self.both(f"gl.bind_framebuffer(&target.level({level}));", f"attach(target, {level});")
            self.cover("texelFetch(image, ivec2(gl_FragCoord) * 2, 0).gbra", image=("target.texture()", "target[0]"))
        limit(*self.in_turn([(0, 2), (1, 2), (0, 1), (2, 9)]))
        self.show("target.texture()", "target[0]", "textureLod(image, uv, floor(uv.x * 6.0) / 2.0)")

    def uploads(self):
        rng, filter = self.rng, "LINEAR_MIPMAP_LINEAR"
        is_srgb, premultiplies, is_own = self.turn % 2, self.turn % 3 == 0, self.turn % 4 < 2
        # A browser rounds a product otherwise, and these are exact.
        levels = [
            [
                value
                for _ in range(side * side)
                for value in (*rng.choices(range(0, 256, 5), k=3), rng.choice([0, 51, 102, 255]))
            ]
            for side in (8, 4, 2)
        ]
        base, lods = rng.randrange(2), sorted(rng.sample([-1.0, 0.5, 1.0, 5.0], 2))
        smaller = f".mipmaps(&[texture(4, 4, {levels[1]}), texture(2, 2, {levels[2]})])"
        rust = f"texture(8, 8, {levels[0]}){smaller if is_own else '.generate_mipmap()'}{'.premultiply_alpha()' * premultiplies}{'.srgb()' * is_srgb}"
        self.js.append(
            f"""const image = storage("TEXTURE_2D", "{"SRGB8_ALPHA8" if is_srgb else "RGBA8"}", {3 if is_own else 4}, 8, 0, "{filter}");
            bind(image); gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, {int(premultiplies)});
            {levels}.forEach((texels, at) => gl.texSubImage2D(gl.TEXTURE_2D, at, 0, 0, 8 >> at, 8 >> at, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(texels)));
            {"" if is_own else "gl.generateMipmap(gl.TEXTURE_2D);"}
            gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_BASE_LEVEL, {base});
            gl.texParameterf(gl.TEXTURE_2D, gl.TEXTURE_MIN_LOD, {lods[0]}); gl.texParameterf(gl.TEXTURE_2D, gl.TEXTURE_MAX_LOD, {lods[1]});"""
        )
        rust += f".filter({filter}, LINEAR).level_range({base}, 1000).lod_range({lods[0]}, {lods[1]})"
        self.show(rust, "image", "textureLod(image, uv, floor(uv.x * 6.0) / 2.0)")

    def anisotropy(self):
        # How it is done is each renderer's own choice.
        most, filter = 1 if self.portable else self.in_turn([2, 16, 4]), "LINEAR_MIPMAP_LINEAR"
        texels = [self.rng.randrange(256) for _ in range(16 * 16 * 4)]
        self.js.append(
            f"""const image = storage("TEXTURE_2D", "RGBA8", 5, 16, 0, "{filter}"); bind(image);
            gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 16, 16, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array({texels}));
            gl.generateMipmap(gl.TEXTURE_2D); gl.texParameterf(gl.TEXTURE_2D, 0x84fe, {most});"""
        )
        rust = f"texture(16, 16, {texels}).generate_mipmap().filter({filter}, LINEAR).anisotropy({most})"
        self.show(rust, "image", "texture(image, uv * vec2(1, 24))")

    def blits(self):
        self.flat("source", [self.rng.choice(["RGBA8", "RGBA16F", "SRGB8_ALPHA8"]), "RG8"])
        self.call("enable", "DEPTH_TEST")
        self.frame()
        self.to_canvas()
        self.frame()
        source, target = self.in_turn(
            [
                (WHOLE, WHOLE),
                ([8, 8, 40, 40], [16, 80, 80, 16]),
                ([64, 0, 0, 64], [10, 10, 42, 42]),
                (WHOLE, [-20, 30, 76, 126]),
            ]
        )
        has_depth = self.rng.random() < 0.4
        filter = "LINEAR" if not has_depth and self.rng.random() < 0.5 or self.turn % 4 == 2 else "NEAREST"
        planes = "COLOR_BUFFER_BIT" + " | DEPTH_BUFFER_BIT | STENCIL_BUFFER_BIT" * (has_depth and filter == "NEAREST")
        self.blit("source", source, target, planes, filter, self.rng.randrange(2))
        self.draw(None)

    def multisampling(self):
        color, index = self.in_turn(["RGBA8", "RGBA16F", "SRGB8_ALPHA8", "RG8"]), self.rng.randrange(2)
        self.both(
            f"let smooth = gl.framebuffer_with({SIZE}, {SIZE}, &[{color}, {color}]).multisampled(); gl.bind_framebuffer(&smooth);",
            f"const smooth_framebuffer = attach({[color, color, DEPTHS[0]]}.map((format) => samples(format, {SIZE})));",
        )
        self.call("enable", "DEPTH_TEST")
        self.call("clear_color", *self.units(4))
        self.call("clear", "COLOR_BUFFER_BIT")
        self.antialias = True
        for _ in range(3):
            self.draw(None)
        self.antialias = False
        self.flat("plain", [color])
        self.blit("smooth", WHOLE, WHOLE, "COLOR_BUFFER_BIT", "NEAREST", index)
        self.show("plain.texture()", "plain[0]")

    def shared_depth(self):
        self.flat("first", ["RGBA8"], self.in_turn(DEPTHS))
        self.both(
            f"let second = framebuffer({SIZE}, {SIZE}).with_depth({self.in_turn(DEPTHS)}).share_depth(&first);",
            f'const second = storage("TEXTURE_2D", "RGBA8", 1, {SIZE}), second_framebuffer = attach([second, first[1]]);',
        )
        self.call("enable", "DEPTH_TEST")
        for name in ["first", "second"] * 2:
            self.both(f"gl.bind_framebuffer(&{name});", f"gl.bindFramebuffer(gl.FRAMEBUFFER, {name}_framebuffer);")
            self.change_state()
            self.draw(None)
            self.draw(None)
        self.show(*self.rng.choice([("second.texture()", "second"), ("first.depth_texture()", "first[1]")]))

    def transform_feedback(self):
        self.frame()
        self.reset()
        moving = f'{json.dumps(MOVING.format(self.rng.randrange(3, 99)))}, "#version 300 es\\nvoid main() {{}}"'
        self.both(
            f'gl.use_program(&gl.program({moving})); let [moved] = gl.transform_feedback(["moved"], 2, 6);',
            f'program({moving}, ["moved"]); capture(2, 6, 96); gl.vertexAttribPointer(0, 4, gl.FLOAT, false, 0, 0);',
        )
        placed = json.dumps(
            "#version 300 es\nlayout(location = 0) in vec4 position; out vec2 uv; void main() { gl_Position = position; uv = position.xy; }"
        )
        shaders = (
            f"{placed}, {json.dumps(SHOWING.format(sampler='sampler2D', output='vec4', color='vec4(abs(uv), 0.5, 1)'))}"
        )
        self.both(
            f'gl.use_program(&gl.program({shaders})); gl.attribute("position", 4, moved);', f"program({shaders});"
        )
        self.call("draw_arrays", "TRIANGLES", 0, 6)


KINDS = [
    TargetScene.color_formats,
    TargetScene.depth_formats,
    TargetScene.clearing_one_buffer,
    TargetScene.integer_formats,
    TargetScene.faces_and_layers,
    TargetScene.levels_drawn_from_the_last,
    TargetScene.uploads,
    TargetScene.anisotropy,
    TargetScene.blits,
    TargetScene.multisampling,
    TargetScene.shared_depth,
    TargetScene.transform_feedback,
]
