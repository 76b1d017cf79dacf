// A clock face from distances in the plane, with no loop.
float stroke(vec2 p, float turns, float reach, float width) {
    vec2 tip = reach * vec2(sin(6.283 * turns), cos(6.283 * turns));
    return distance(p, tip * clamp(dot(p, tip) / dot(tip, tip), -0.15, 1.0)) - width;
}

void paint(inout vec3 picture, float d, vec3 ink) {
    picture *= 0.75 + 0.25 * smoothstep(0.0, 0.04, d);
    picture = mix(ink, picture, smoothstep(0.0, 3.0 / iResolution.y, d));
}

void mainImage(out vec4 color, vec2 pixel) {
    vec2 p = (2.0 * pixel - iResolution.xy) / iResolution.y;
    vec3 picture = vec3(0.3, 0.45, 0.5) * (1.0 - 0.15 * dot(p, p));
    float mark = round(60.0 * atan(p.x, p.y) / 6.283), is_hour = float(mod(mark, 5.0) == 0.0), seconds = 36540.0 + iTime;
    paint(picture, length(p) - 0.9, vec3(0.15));
    paint(picture, length(p) - 0.84, vec3(0.96, 0.94, 0.88));
    paint(picture, max(stroke(p, mark / 60.0, 0.78, 0.004 + 0.01 * is_hour), 0.74 - 0.1 * is_hour - length(p)), vec3(0.1));
    paint(picture, stroke(p, seconds / 43200.0, 0.42, 0.028), vec3(0.1));
    paint(picture, stroke(p, seconds / 3600.0, 0.66, 0.018), vec3(0.1));
    paint(picture, min(stroke(p, floor(seconds) / 60.0, 0.72, 0.005), length(p) - 0.035), vec3(0.8, 0.1, 0.1));
    color = vec4(picture, 1);
}
