// A ray-marched arcade, with soft shadows and ambient occlusion.
float box(vec3 p, vec3 half_size) {
    vec3 d = abs(p) - half_size;
    return length(max(d, 0.0)) + min(max(d.x, max(d.y, d.z)), 0.0);
}

float scene(vec3 p) {
    vec3 bay = vec3(abs(p.x) - 2.0, p.y, mod(p.z, 2.4) - 1.2);
    float opening = length(vec2(max(bay.y - 1.6, 0.0), bay.z)) - 0.85;
    float wall = max(box(bay - vec3(0, 1.5, 0), vec3(0.2, 1.5, 2)), -opening) - 0.02;
    return min(wall, p.y);
}

vec3 normal(vec3 p) {
    vec2 e = vec2(0.002, 0);
    return normalize(vec3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p));
}

float shadow(vec3 p, vec3 sun) {
    float light = 1.0, t = 0.05;
    for (int i = 0; i < 32 && t < 8.0; i++) {
        float d = scene(p + sun * t);
        light = min(light, 12.0 * d / t);
        t += clamp(d, 0.03, 0.4);
    }
    return max(light, 0.0);
}

float openness(vec3 p, vec3 n) {
    float sum = 0.0;
    for (int i = 1; i <= 5; i++) sum += scene(p + n * 0.1 * float(i)) / (0.5 * float(i));
    return sum;
}

void mainImage(out vec4 color, vec2 pixel) {
    vec3 eye = vec3(0.6 * sin(iTime), 1.2, iTime), sun = normalize(vec3(0.8, 0.6, 0.3));
    vec3 ray = normalize(vec3((2.0 * pixel - iResolution.xy) / iResolution.y, 1.5));
    float t = 0.0;
    for (int i = 0; i < 96; i++) {
        float d = scene(eye + ray * t);
        if (d < 0.001 * t || t > 40.0) break;
        t += d;
    }
    vec3 p = eye + ray * t, n = normal(p), sky = vec3(0.5, 0.7, 1) - 0.4 * ray.y;
    vec3 light = vec3(1.4, 1.1, 0.8) * max(dot(n, sun), 0.0) * shadow(p, sun) + 0.3 * sky * openness(p, n);
    color = vec4(sqrt(mix(sky, vec3(0.7, 0.55, 0.4) * light, exp(-0.004 * t * t))), 1);
}
