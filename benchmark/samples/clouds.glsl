// A layer of cloud, marched through and lit from one side.
float hash(vec3 cell) { return fract(sin(dot(cell, vec3(41.3, 289.1, 97.7))) * 15731.7); }

float noise(vec3 p) {
    vec3 cell = floor(p), f = smoothstep(0.0, 1.0, fract(p));
    vec2 e = vec2(0, 1);
    vec4 low = vec4(hash(cell), hash(cell + e.yxx), hash(cell + e.xyx), hash(cell + e.yyx));
    vec4 high = vec4(hash(cell + e.xxy), hash(cell + e.yxy), hash(cell + e.xyy), hash(cell + e.yyy));
    vec4 slab = mix(low, high, f.z);
    vec2 row = mix(slab.xy, slab.zw, f.y);
    return mix(row.x, row.y, f.x);
}

float density(vec3 p) {
    float sum = 0.0, weight = 0.5, height = p.y;
    for (int octave = 0; octave < 3; octave++, weight /= 2.0, p *= 2.1) sum += weight * noise(p + 0.2 * iTime);
    return clamp(3.0 * sum - 1.3 - height, 0.0, 1.0);
}

void mainImage(out vec4 color, vec2 pixel) {
    vec3 ray = normalize(vec3((2.0 * pixel - iResolution.xy) / iResolution.y - vec2(0, 0.5), 1.6)), sum = vec3(0);
    float clear = 1.0;
    for (float t = 1.0; t < 9.0 && clear > 0.02; t += 0.15 * t) {
        vec3 p = vec3(0, 1.2, iTime) + ray * t;
        float here = density(p);
        if (here < 0.01) continue;
        float lit = clamp(2.0 * (here - density(p + vec3(0.3, 0.2, 0))), 0.0, 1.0);
        sum += clear * 0.7 * here * (vec3(0.55, 0.6, 0.7) + vec3(0.7, 0.5, 0.3) * lit);
        clear *= 1.0 - 0.7 * here;
    }
    color = vec4(sum + clear * (vec3(0.5, 0.68, 0.9) - 0.3 * ray.y), 1);
}
