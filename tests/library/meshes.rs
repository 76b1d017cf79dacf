use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::*;

/// Loads the first of these files.
fn try_load(files: &[(&str, &[u8])]) -> Result<Mesh, shaderbook::Error> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    try_load_mesh(folder.path().join(files[0].0))
}

fn load(name: &str, text: &str) -> Mesh {
    try_load(&[(name, text.as_bytes())]).unwrap()
}

fn triangles(mesh: &Mesh) -> impl Iterator<Item = [Vec3; 3]> {
    mesh.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|at| mesh.positions[at as usize]))
}

/// Twice each triangle's area, along its normal.
fn crosses(mesh: &Mesh) -> Vec<Vec3> {
    triangles(mesh).map(|[a, b, c]| (b - a).cross(c - a)).collect()
}

/// Red above blue.
fn png() -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_raw(1, 2, [RED, BLUE].concat())
        .unwrap()
        .write_to(&mut file, image::ImageFormat::Png)
        .unwrap();
    file.into_inner()
}

#[test]
fn each_shape_faces_outwards_and_its_tangents_follow_u() {
    for mesh in [quad(), cube(), plane(3), sphere(32), torus(32, 0.25)] {
        assert!((mesh.bounds()[1].max_element() - 1.0).abs() < 1e-5);
        for (corners, cross) in mesh.indices.as_chunks::<3>().0.iter().zip(crosses(&mesh)) {
            let [a, b, c] = corners.map(|at| at as usize);
            let (normal, tangent) = (mesh.normals[a], mesh.tangents[a]);
            assert!(tangent.truncate().is_normalized() && tangent.truncate().dot(normal).abs() < 1e-4);
            // The triangles at a sphere's poles have no area.
            if cross.length() > 1e-5 && (normal.y.abs() < 0.99 || mesh.uvs.len() < 99) {
                assert!(cross.normalize().dot(normal) > 0.9 && tangent.w == 1.0);
                let (from, to) = if mesh.uvs[a].y == mesh.uvs[b].y { (a, b) } else { (a, c) };
                assert!(
                    (mesh.positions[to] - mesh.positions[from]).normalize().dot(tangent.truncate()) > 0.9
                );
            }
        }
    }
}

#[test]
fn an_obj_as_people_save_it_has_its_polygons_objects_and_colours() {
    let text = b"\xef\xbb\xbf# caf\xe9\r\no bent L\r\nv 2 1 0 # first\r\nv 1 1 0\r\nv 1 2 0\r\nv 0 2 0\r\nv\t0 0 0\r\nv 2 0 0\r\n\
        f 1 2 3 \\\r\n 4 5 6\r\nl 1 2\r\no second\r\nv 0 0 1 1 0 0 1\r\nv 0 1 1 0 1 0 1\r\nv 1 0 1 0 0 1 1\r\nvn 1 0 0\r\nvt 0.5\r\n\
        f -3/1/1 -2/1/1 -1/1/1\r\nf -3 -2 -1";
    let mesh = try_load(&[("模型.OBJ", text)]).unwrap();
    let parts: Vec<_> = mesh.parts.iter().map(|part| (&*part.name, part.indices.clone())).collect();
    assert_eq!(parts, [("bent L", 0..12), ("second", 12..18)]);
    assert!(crosses(&mesh)[..4].iter().all(|cross| cross.z >= 0.0));
    assert_eq!(crosses(&mesh)[..4].iter().sum::<Vec3>(), Vec3::Z * 6.0);
    let corner = |at: usize| mesh.indices[at] as usize;
    assert_eq!([0, 12, 15].map(|at| mesh.normals[corner(at)]), [Vec3::Z, Vec3::X, Vec3::NEG_Z]);
    assert_eq!([0, 12].map(|at| mesh.colors[corner(at)]), [Vec4::ONE, vec4(1.0, 0.0, 0.0, 1.0)]);
    assert_eq!([12, 15].map(|at| mesh.uvs[corner(at)].x), [0.5, 0.0]);
}

#[test]
fn a_twisted_polygon_leaves_no_hole() {
    assert_eq!(load("a.obj", "v 0 0 0\nv 3 2 0\nv 3 0 1\nv 0 1 0\nf 1 2 3 4").indices.len(), 6);
}

fn bare_obj(mesh: &Mesh) -> String {
    let vertices = mesh.positions.iter().map(|at| format!("v {:.5} {:.5} {:.5}\n", at.x, at.y, at.z));
    vertices
        .chain(mesh.indices.chunks(3).map(|at| format!("f {} {} {}\n", at[0] + 1, at[1] + 1, at[2] + 1)))
        .collect()
}

#[test]
fn missing_normals_are_smooth_across_seams_and_sharp_at_creases() {
    let ball = load("ball.obj", &bare_obj(&sphere(32)));
    assert!(
        ball.positions.iter().zip(&ball.normals).all(|(position, normal)| position.dot(*normal) > 0.9999)
    );
    let block = load("block.obj", &bare_obj(&cube()));
    assert!(
        block.normals.len() == 24 && block.normals.iter().all(|normal| normal.abs().max_element() == 1.0)
    );
}

#[test]
fn an_objs_materials_give_colours_and_a_texture_however_its_path_is_spelled() {
    let obj = b"mtllib my skin.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl paint\nf 1 2 3\nusemtl skin\nf 1/1 2/1 3/1\n";
    for name in ["maps/a b.png", "-s 1 1 1 Maps\\A B.PNG", "C:\\Users\\me\\beside.png"] {
        let mtl = format!("newmtl paint\nNs oops\nKd 0 1 0\nnewmtl skin\nKd 0 0 0\nmap_Kd {name}\n");
        let files = [
            ("a.obj", &obj[..]),
            ("my skin.mtl", mtl.as_bytes()),
            ("maps/a b.png", &png()),
            ("beside.png", &png()),
        ];
        let mesh = try_load(&files).unwrap();
        assert_eq!(
            (mesh.colors[0], mesh.colors[3], mesh.notes.len()),
            (vec4(0.0, 1.0, 0.0, 1.0), Vec4::ONE, 0)
        );
        assert!(mesh.parts[0].texture.is_none() && mesh.texture().pixel(0, 1) == RED, "{name}");
        assert_says(try_load(&files[..2]).unwrap(), &["2 triangles", "Note: its texture", "there is no"]);
    }
    assert_says(try_load(&[("a.obj", obj)]).unwrap(), &["the materials in my skin.mtl are left out"]);
}

#[test]
fn an_stl_is_read_as_text_or_binary_whatever_its_header_says() {
    let solid = |name| {
        format!(
            "solid {name}\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1e0 0\nendloop\nendfacet\nendsolid\n"
        )
    };
    let mesh = load("two.stl", &(solid("").replace("solid \n", "solid\n") + &solid("b")));
    assert_eq!((crosses(&mesh), mesh.normals[5], &*mesh.parts[1].name), (vec![Vec3::Z; 2], Vec3::Z, "b"));
    let mut binary = format!("{:80}", "solid, as some programs write").into_bytes();
    binary.extend(1_u32.to_le_bytes());
    binary.extend(
        [0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 2_i8].map(|value| f32::from(value).to_le_bytes()).as_flattened(),
    );
    binary.extend([0, 0]);
    assert_eq!(crosses(&try_load(&[("a.STL", &binary)]).unwrap()), [Vec3::X * 4.0]);
    binary[80] = 9;
    assert_says(
        try_load(&[("a.stl", &binary)]).unwrap_err(),
        &["cut short", "promises 9 triangles", "room for 1"],
    );
}

const PLY: &str = "element vertex 4\nproperty float x\nproperty float y\nproperty float z\nproperty uchar red\n\
    element face 1\nproperty list uchar int vertex_indices\nend_header\n";

#[test]
fn a_ply_is_read_in_each_encoding_and_without_faces_is_points() {
    let corners = [[0.0_f32, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
    let text = corners.map(|[x, y, z]| format!("{x} {y} {z} 51\n")).concat();
    let mut binary = [&b"ply\nformat binary_big_endian 1.0\ncomment caf\xe9\n"[..], PLY.as_bytes()].concat();
    corners
        .iter()
        .for_each(|corner| binary.extend(corner.map(f32::to_be_bytes).as_flattened().iter().chain(&[51])));
    binary.extend([4].iter().chain([0, 1, 2, 3].map(i32::to_be_bytes).as_flattened()));
    let ascii = format!("ply\nformat ascii 1.0\n{PLY}{text}4 0 1 2 3\n");
    for bytes in [ascii.replace('\n', "\r\n").into_bytes(), binary] {
        let mesh = try_load(&[("a.ply", &bytes)]).unwrap();
        assert_eq!((crosses(&mesh), mesh.colors[3].x), (vec![Vec3::Z; 2], 0.2));
        assert_says(try_load(&[("a.ply", &bytes[..bytes.len() - 6])]).unwrap_err(), &["cut short"]);
    }
    let points = load("a.ply", &ascii.replace("face 1", "face 0"));
    assert!(points.indices.is_empty() && points.canvas().count_fragments()[0] > 0);
    assert_says(
        try_load(&[("a.ply", ascii.replace("face 1", "face 9000000").as_bytes())]).unwrap_err(),
        &["9000000 triangles", "8000000"],
    );
}

/// One triangle with texture coordinates, under two nodes.
fn gltf() -> (Value, Vec<u8>) {
    let floats =
        [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 0_i8].map(|value| f32::from(value).to_le_bytes()).concat();
    let accessor = |offset, kind| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 3, "type": kind });
    let document = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "translation": [10, 0, 0], "children": [1, 2] }, { "mesh": 0, "name": "mirrored", "scale": [-2, 1, 1] }, { "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": [0.2140, 1, 1, 1], "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png())) }],
        "accessors": [accessor(0, "VEC3"), accessor(36, "VEC2")],
        "bufferViews": [{ "buffer": 0, "byteLength": 60 }],
        "buffers": [{ "byteLength": 60, "uri": "my%20data.bin" }],
    });
    (document, floats)
}

#[test]
fn a_gltf_or_a_glb_has_its_nodes_in_place_and_its_texture_upright() {
    let (mut document, data) = gltf();
    let text = try_load(&[("a.gltf", document.to_string().as_bytes()), ("my data.bin", &data)]).unwrap();
    document["buffers"] = json!([{ "byteLength": 60 }]);
    let json = document.to_string();
    let json = format!("{json:0$}", json.len().next_multiple_of(4));
    let word = |value: usize| (value as u32).to_le_bytes();
    let glb = [
        b"glTF",
        &word(2)[..],
        &word(88 + json.len()),
        &word(json.len()),
        b"JSON",
        json.as_bytes(),
        &word(60),
        b"BIN\0",
        &data,
    ]
    .concat();
    for mesh in [text, try_load(&[("a.glb", &glb)]).unwrap()] {
        assert_eq!(
            (mesh.bounds(), &*mesh.parts[0].name),
            ([vec3(8.0, 0.0, 0.0), vec3(11.0, 1.0, 0.0)], "mirrored")
        );
        assert_eq!((crosses(&mesh), mesh.normals[0]), (vec![Vec3::Z * 2.0, Vec3::Z], Vec3::Z));
        assert_eq!((mesh.uvs[2], mesh.texture().pixel(0, 1)), (Vec2::Y, RED));
        assert_eq!(
            [mesh.tangents[0], mesh.tangents[3]],
            [vec4(-1.0, 0.0, 0.0, -1.0), vec4(1.0, 0.0, 0.0, 1.0)]
        );
        assert!((mesh.colors[0].x - 0.5).abs() < 1e-3);
    }
}

#[test]
fn a_broken_gltf_gets_its_cause() {
    for (place, value, cause) in [
        ("/nodes/1/mesh", json!(7), "nodes[1].mesh"),
        ("/nodes/2", json!({ "children": [0] }), "do not form a tree"),
        ("/accessors/0/count", json!(9), "past the end"),
        ("/accessors/0/count", json!(4_000_000_000_u32), "the limit is 8000000"),
        ("/buffers/0/byteLength", json!(99), "60 bytes of 99"),
        ("/buffers/0/uri", json!("lost.bin"), "there is no lost.bin"),
        ("/buffers/0/uri", json!("../secret"), "neither a .bin nor"),
    ] {
        let (mut document, data) = gltf();
        *document.pointer_mut(place).unwrap() = value;
        let files = [
            ("in/a.gltf", document.to_string().into_bytes()),
            ("in/my data.bin", data.clone()),
            ("secret", data),
        ];
        assert_says(
            try_load(&files.each_ref().map(|(name, bytes)| (*name, &bytes[..]))).unwrap_err(),
            &["a.gltf", cause],
        );
    }
}

#[test]
fn any_other_broken_file_gets_its_cause() {
    let draco = r#"{"asset": {"version": "2.0"}, "extensionsRequired": ["KHR_draco_mesh_compression"]}"#;
    for (name, text, cause) in [
        ("a.obj", "v 0 0 0\n\nv 1,5 0 0\n", "line 3 cannot be read (position parse error): v 1,5 0 0"),
        ("a.obj", "v 0 0 0\nv 1 0 0\nf 1 2 3\ng next", "line 3 names vertex 3, but there are 2"),
        ("a.obj", "v 0 0 0\nv 1 0 0\nv nan 0 0\nf 1 2 3", "vertex 2, counted from 0, is at [NaN"),
        ("a.obj", "<html>", "no faces"),
        ("a.obj", " \n", "it is empty"),
        ("a.glb", "version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        ("a.gltf", draco, "needs KHR_draco_mesh_compression"),
        ("a.fbx", "x", ".obj, .stl, .ply, .gltf or .glb"),
    ] {
        assert_says(try_load(&[(name, text.as_bytes())]).unwrap_err(), &[name, cause]);
    }
}

#[test]
fn one_call_fits_a_mesh_and_one_binds_it() {
    let mesh = load("far.obj", "v 100 50 7\nv 104 50 7\nv 104 52 7\nv 100 52 7\nf 1 2 3 4").fitted();
    assert_eq!(mesh.bounds(), [vec3(-1.0, -0.5, 0.0), vec3(1.0, 0.5, 0.0)]);
    let gl = canvas(8, 8);
    let draw = |[position, normal, color]: [&str; 3]| {
        let vertex = format!(
            "#version 300 es\nin vec4 {position}, {color}; in vec3 {normal}; out vec4 v;
            void main() {{ gl_Position = {position}; v = vec4({normal}, 1) * {color}; }}"
        );
        gl.use_program(&gl.program(vertex, fragment("in vec4 v;", "color = v;")));
        gl.bind_mesh(&mesh);
        gl.clear(COLOR);
        gl.draw_elements(TRIANGLES, &mesh.indices);
        gl.count_pixels(BLUE)
    };
    assert_eq!([["position", "normal", "color"], ["aPos", "aVertexNormal", "a_color"]].map(draw), [32; 2]);
    assert_refuses(|| draw(["p", "n", "c"]), &["[\"p\"", "\"position\""]);
}

#[test]
fn a_mesh_shows_whole_wherever_it_lies() {
    let mut far = torus(24, 0.3);
    far.positions.iter_mut().for_each(|position| *position = *position * 50.0 + 900.0);
    assert_eq!(check(&far, torus(24, 0.3)).differing_pixels / 100, 0);
    let gl = far.canvas();
    assert!(
        gl.notes().is_empty() && gl.vertices().primitives.iter().all(|it| it.clipping == Clipping::Inside)
    );
    assert!(gl.count_fragments()[0] > 4 * 10_000);
    assert_eq!(
        quad().to_string(),
        "mesh of 2 triangles and 4 vertices, from (-1.0, -1.0, 0.0) to (1.0, 1.0, 0.0)"
    );
}
