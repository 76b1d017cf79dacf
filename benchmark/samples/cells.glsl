// Stained glass: the nearest two of many wandering points.
vec2 scatter(vec2 cell) { return fract(sin(cell * mat2(71.3, 213.9, 157.1, 93.7)) * 9137.3); }

void mainImage(out vec4 color, vec2 pixel) {
    vec2 p = 7.0 * pixel / iResolution.y, owner = vec2(0);
    float first = 9.0, second = 9.0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            vec2 cell = floor(p) + vec2(x, y);
            float d = distance(p, cell + 0.5 + 0.4 * sin(iTime + 6.283 * scatter(cell)));
            if (d < first) { second = first; first = d; owner = cell; } else second = min(second, d);
        }
    }
    vec3 glass = 0.55 + 0.45 * cos(6.283 * scatter(owner).x + vec3(0, 2, 4));
    color = vec4(glass * (1.1 - 0.6 * first) * smoothstep(0.03, 0.08, second - first), 1);
}
