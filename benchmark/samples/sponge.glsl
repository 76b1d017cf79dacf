// A fractal made by folding space, shaded by the steps that a ray took.
mat2 turn(float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)); }

float fractal(vec3 p) {
    float scale = 1.0;
    for (int fold = 0; fold < 5; fold++) {
        p = abs(p);
        if (p.x < p.y) p.xy = p.yx;
        if (p.x < p.z) p.xz = p.zx;
        if (p.y < p.z) p.yz = p.zy;
        p = 3.0 * p - vec3(2, 2, 0);
        if (p.z > 1.0) p.z -= 2.0;
        p.xy *= turn(0.05 * sin(iTime));
        scale *= 3.0;
    }
    return length(max(abs(p) - 1.0, 0.0)) / scale;
}

void mainImage(out vec4 color, vec2 pixel) {
    vec3 p = vec3(0, 0, -3), ray = normalize(vec3((2.0 * pixel - iResolution.xy) / iResolution.y, 1.8));
    p.yz *= turn(0.5); ray.yz *= turn(0.5);
    p.xz *= turn(0.4 * iTime); ray.xz *= turn(0.4 * iTime);
    float steps = 0.0, d = 1.0;
    for (; steps < 60.0 && d > 0.002 && d < 4.0; steps++) p += ray * (d = fractal(p));
    color = vec4(d < 4.0 ? (0.7 + 0.3 * sin(3.0 * p)) * (1.0 - steps / 50.0) : vec3(0.08), 1);
}
