// Noise that is looked up at places which other noise has moved.
float hash(vec2 cell) {
    uvec2 bits = uvec2(ivec2(cell)) * uvec2(2654435761u, 2246822519u);
    uint mixed = (bits.x ^ (bits.y >> 3)) * 3266489917u;
    return float(mixed >> 8) / 16777216.0;
}

float noise(vec2 p) {
    vec2 cell = floor(p), f = smoothstep(0.0, 1.0, fract(p));
    return mix(mix(hash(cell), hash(cell + vec2(1, 0)), f.x), mix(hash(cell + vec2(0, 1)), hash(cell + 1.0), f.x), f.y);
}

float layers(vec2 p) {
    float sum = 0.0;
    for (int octave = 1; octave <= 5; octave++) {
        sum += noise(p) / exp2(float(octave));
        p = mat2(1.5, 1.3, -1.3, 1.5) * p + 7.0;
    }
    return sum;
}

void mainImage(out vec4 color, vec2 pixel) {
    vec2 p = 3.0 * pixel / iResolution.y, flow = vec2(layers(p + 0.1 * iTime), layers(p + 11.0));
    float vein = abs(sin(3.0 * p.x + 12.0 * layers(p + 3.0 * flow)));
    color = vec4(mix(vec3(0.1, 0.2, 0.25), vec3(0.95, 0.92, 0.85) - 0.3 * flow.xyy, sqrt(vein)), 1);
}
