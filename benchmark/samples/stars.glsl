// Layers of stars that drift towards the eye.
float hash(vec2 cell) { return fract(sin(dot(cell, vec2(53.7, 171.3))) * 7919.1); }

vec3 layer(vec2 p) {
    vec3 light = vec3(0);
    for (int at = 0; at < 9; at++) {
        vec2 cell = floor(p) + vec2(at % 3, at / 3) - 1.0;
        float luck = hash(cell);
        vec2 away = p - cell - fract(luck * vec2(13, 57));
        float glow = 0.015 / (length(away) + 0.001) + 0.3 * max(0.0, 1.0 - 900.0 * abs(away.x * away.y));
        light += luck * glow * smoothstep(1.0, 0.0, length(away) * 1.6) * (0.8 + 0.2 * sin(90.0 * luck + vec3(0, 1, 2)));
    }
    return light;
}

void mainImage(out vec4 color, vec2 pixel) {
    vec2 p = (pixel - 0.5 * iResolution.xy) / iResolution.y;
    color = vec4(0.01, 0.01, 0.04, 1);
    for (float sheet = 0.0; sheet < 1.0; sheet += 0.25) {
        float near = fract(sheet + 0.05 * iTime);
        color.rgb += layer(p * mix(18.0, 1.0, near) + 91.0 * sheet) * sin(3.14 * near);
    }
}
