use crate::support::*;

const VERTEX: &str = "#version 300 es
uniform mat4 projection, view, model; uniform mat3 normals;
in vec4 position; in vec3 normal; out vec3 facing, to_eye;
uniform vec3 eye;
void main() {
    facing = normals * normal;
    to_eye = eye - (model * position).xyz;
    gl_Position = projection * view * model * position;
}";

fn scene(eye: Vec3, model: Mat4, zoom: f32) -> Canvas {
    let (gl, view) = (canvas(32, 32), look_at(eye, [0, 0, 0], [0, 1, 0]));
    let shading = "color = vec4(normalize(facing).xy * 0.5 + 0.5, normalize(to_eye).x * 0.5 + 0.5, 1);";
    gl.use_program(&gl.program(VERTEX, fragment("in vec3 facing, to_eye;", shading)));
    gl.enable(DEPTH_TEST);
    gl.uniform("projection", perspective(2.0 * (0.5 / zoom).atan(), 1, 1, 20));
    gl.uniform("view", view);
    gl.uniform("model", model);
    gl.uniform("normals", normal_matrix(view * model));
    gl.uniform("eye", eye);
    gl.attribute("position", 3, &cube().positions);
    gl.attribute("normal", 3, &cube().normals);
    gl.draw_elements(TRIANGLES, &cube().indices);
    gl
}

#[test]
fn an_orbit_shows_what_a_camera_that_has_moved_would() {
    let model = rotation([1, 2, 3], 0.7) * scaling([1.0, 0.5, 0.8]);
    let (yaw, pitch) = (0.9_f32, 0.4_f32);
    let moved = scene(vec3(-yaw.sin() * pitch.cos(), pitch.sin(), yaw.cos() * pitch.cos()) * 6.0, model, 1.5);
    let view = scene(Vec3::Z * 6.0, model, 1.0).live().orbit("view");
    let verdict = |view: Live| check(view.at("view", [yaw, pitch, 1.5]), &moved).verdict;
    assert_eq!(verdict(view.eye("eye").normal_matrix("normals").zoom("projection")), Verdict::Right);
    for lacking in [view.eye("eye").zoom("projection"), view.normal_matrix("normals").zoom("projection")] {
        assert_eq!(verdict(lacking), Verdict::Wrong);
    }
}

#[test]
fn a_normal_matrix_turns_with_a_model_too() {
    let (eye, model) = (vec3(0.0, 3.0, 5.0), scaling([1.0, 0.5, 0.8]));
    let turned =
        scene(eye, model, 1.0).live().orbit("model").normal_matrix("normals").at("model", [0.9, 0.0]);
    assert_eq!(check(turned, scene(eye, model * rotation([0, 1, 0], 0.9), 1.0)).verdict, Verdict::Right);
}

#[test]
fn a_follower_needs_an_orbit_and_its_own_type() {
    let view = scene(Vec3::Z * 6.0, Mat4::IDENTITY, 1.0).live();
    assert_refuses(|| view.eye("eye"), &["call orbit"]);
    assert_refuses(|| view.orbit("view").eye("model"), &["is a mat4", "vec3"]);
    assert_refuses(|| view.orbit("view").zoom("projecton"), &["`projection`"]);
}
