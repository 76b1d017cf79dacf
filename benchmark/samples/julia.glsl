// A Julia set with smooth colours and four samples a pixel.
vec3 shade(vec2 z) {
    vec2 c = 0.787 * vec2(cos(2.2 + 0.1 * iTime), sin(2.2 + 0.1 * iTime));
    for (int n = 0; n < 200; n++) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        if (dot(z, z) > 64.0) return 0.5 + 0.5 * cos(0.2 * (float(n) - log2(log2(dot(z, z)))) + vec3(3, 3.6, 4));
    }
    return vec3(0);
}

void mainImage(out vec4 color, vec2 pixel) {
    color = vec4(0, 0, 0, 1);
    for (int at = 0; at < 4; at++) {
        color.rgb += shade(1.1 * (2.0 * pixel + vec2(at % 2, at / 2) - iResolution.xy) / iResolution.y) / 4.0;
    }
}
