// A glowing lattice in a few dense lines, as golfers write them.
void mainImage(out vec4 o, vec2 u) {
    o *= 0.0;
    for (float i = 0.0, t = 0.0, d; i++ < 50.0;) {
        vec3 p = t * normalize(vec3(u + u - iResolution.xy, iResolution.y));
        p.xy *= mat2(cos(0.2 * (p.z += 2.0 * iTime) + vec4(0, 11, 33, 0)));
        t += d = 0.02 + 0.5 * abs(length(cos(p) + 0.4 * sin(2.0 * p.yzx)) - 0.7);
        o += (1.2 + cos(0.4 * t + vec4(0, 1, 3, 0))) / d;
    }
    o = tanh(o * o / 8e5);
}
