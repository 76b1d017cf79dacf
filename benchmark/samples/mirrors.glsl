// Shiny balls on a chequered floor, traced through four bounces.
struct Hit { float t; vec3 normal, tint; };

Hit trace(vec3 from, vec3 ray) {
    Hit hit = Hit(1e3, vec3(0, 1, 0), vec3(0));
    if (ray.y < 0.0) {
        hit.t = -from.y / ray.y;
        vec2 square = floor(from.xz + hit.t * ray.xz);
        hit.tint = vec3(0.2 + 0.5 * mod(square.x + square.y, 2.0));
    }
    for (int ball = 0; ball < 6; ball++) {
        float angle = 1.047 * float(ball) + 0.3 * iTime;
        vec3 away = from - vec3(1.6 * cos(angle), 0.6, 1.6 * sin(angle));
        float b = dot(away, ray), square = b * b - dot(away, away) + 0.36, t = -b - sqrt(max(square, 0.0));
        if (square > 0.0 && t > 0.001 && t < hit.t) {
            hit = Hit(t, normalize(away + t * ray), 0.6 + 0.4 * cos(float(ball) + vec3(0, 2, 4)));
        }
    }
    return hit;
}

void mainImage(out vec4 color, vec2 pixel) {
    vec3 from = vec3(0, 2, -4.5), sun = normalize(vec3(1, 2, -1)), share = vec3(1), sum = vec3(0);
    vec3 ray = normalize(vec3((2.0 * pixel - iResolution.xy) / iResolution.y - vec2(0, 0.7), 2));
    for (int bounce = 0; bounce < 4; bounce++) {
        Hit hit = trace(from, ray);
        if (hit.t >= 1e3) { sum += share * vec3(0.5, 0.65, 0.9); break; }
        from += hit.t * ray + 0.002 * hit.normal;
        if (trace(from, sun).t >= 1e3) sum += 0.6 * share * hit.tint * max(dot(hit.normal, sun), 0.0);
        share *= 0.5 * hit.tint;
        ray = reflect(ray, hit.normal);
    }
    color = vec4(sqrt(sum), 1);
}
