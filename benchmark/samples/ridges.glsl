// A flight over hills in haze.
float height(vec2 p, int octaves) {
    float sum = 0.0, size = 1.0;
    for (int octave = 0; octave < octaves; octave++) {
        sum += size * (0.6 - abs(sin(p.x + sin(1.3 * p.y)) * cos(p.y)));
        p = mat2(1.7, 1.1, -1.1, 1.7) * p;
        size *= 0.42;
    }
    return sum;
}

void mainImage(out vec4 color, vec2 pixel) {
    vec3 eye = vec3(0, 2, iTime), ray = normalize(vec3((2.0 * pixel - iResolution.xy) / iResolution.y - vec2(0, 0.4), 1.6));
    float t = 0.5;
    for (int i = 0; i < 64 && t < 25.0; i++) {
        vec3 p = eye + t * ray;
        float gap = p.y - height(0.6 * p.xz, 3);
        if (gap < 0.004 * t) break;
        t += 0.5 * gap;
    }
    vec2 at = 0.6 * (eye + t * ray).xz, e = vec2(0.01, 0);
    float h = height(at, 7);
    vec3 n = normalize(vec3(h - height(at + e, 7), e.x / 0.6, h - height(at + e.yx, 7)));
    vec3 ground = mix(vec3(0.2, 0.25, 0.1), vec3(0.9), smoothstep(0.4, 0.6, h * n.y));
    vec3 lit = ground * (0.2 + max(dot(n, normalize(vec3(1, 0.7, 0.2))), 0.0));
    color = vec4(sqrt(mix(vec3(0.6, 0.7, 0.85) - 0.4 * ray.y, lit, exp(-0.008 * t * t))), 1);
}
