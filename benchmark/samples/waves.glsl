// Open water from a sum of sharpened waves, under a low sun.
float swell(vec2 p, int count) {
    float sum = 0.0, size = 0.3, frequency = 0.7;
    for (int wave = 0; wave < count; wave++) {
        vec2 heading = vec2(cos(2.4 * float(wave)), sin(2.4 * float(wave)));
        float phase = frequency * dot(heading, p) + sqrt(frequency) * iTime;
        sum += size * exp(sin(phase) - 1.0);
        p -= 0.5 * size * heading * cos(phase);
        size *= 0.7;
        frequency *= 1.35;
    }
    return sum;
}

vec3 sky(vec3 ray) {
    float sun = max(dot(ray, normalize(vec3(0.3, 0.15, 1))), 0.0);
    return mix(vec3(0.9, 0.7, 0.5), vec3(0.15, 0.35, 0.7), sqrt(abs(ray.y))) + 3.0 * pow(sun, 600.0);
}

void mainImage(out vec4 color, vec2 pixel) {
    vec3 ray = normalize(vec3((2.0 * pixel - iResolution.xy) / iResolution.y - vec2(0, 0.3), 1.7)), p = vec3(0, 2.5, 0);
    color = vec4(sky(ray), 1);
    if (ray.y > -0.01) return;
    for (int i = 0; i < 8; i++) p -= ray * 0.7 * (p.y - swell(p.xz, 5)) / ray.y;
    vec2 e = vec2(0.02, 0);
    float h = swell(p.xz, 14);
    vec3 n = normalize(vec3(h - swell(p.xz + e, 14), e.x, h - swell(p.xz + e.yx, 14)));
    float mirror = 0.03 + 0.97 * pow(1.0 - clamp(-dot(ray, n), 0.0, 1.0), 5.0);
    color.rgb = mix(vec3(0.02, 0.12, 0.16) * (1.0 + h), sky(reflect(ray, n)), mirror);
}
