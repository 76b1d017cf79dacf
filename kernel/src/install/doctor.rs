//! Checks each thing that the kernel needs, and names the fix for what is missing.

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use shaderbook::prelude::*;

use super::{NAME, home, kernel_folder, library};
use crate::process::toolchain::Toolchain;

fn draw_a_triangle() -> Result<String> {
    let gl = try_canvas(16, 16)?;
    let green = gl.try_program(
        "attribute vec2 corner; void main() { gl_Position = vec4(corner, 0.0, 1.0); }",
        "void main() { gl_FragColor = vec4(0.0, 1.0, 0.0, 1.0); }",
    )?;
    gl.use_program(&green);
    gl.attribute("corner", 2, [0.0, 0.5, -0.5, -0.5, 0.5, -0.5]);
    gl.draw_arrays(TRIANGLES, 0, 3);
    gl.try_png()?;
    let renderer = gl.renderer();
    ensure!(
        [gl.pixel(8, 8), gl.pixel(0, 0)] == [[0, 255, 0, 255], [0; 4]],
        "{} drew the wrong picture: set LIBGL_ALWAYS_SOFTWARE=1 to draw on the processor",
        renderer.name
    );
    Ok(format!("drew a triangle with {}, OpenGL {}", renderer.name, renderer.version))
}

/// Where Jupyter would find the kernel: beside this program, for this user, or under a prefix on PATH.
fn installed_kernel() -> Result<PathBuf> {
    let folders_in =
        |variable| env::split_paths(&env::var_os(variable).unwrap_or_default()).collect::<Vec<_>>();
    let listed = folders_in("JUPYTER_PATH").into_iter().map(|data| data.join("kernels").join(NAME));
    let prefixed = folders_in("PATH").into_iter().filter_map(|bin| kernel_folder(Some(bin.parent()?)).ok());
    let mut folders = home().into_iter().chain(listed).chain(kernel_folder(None)).chain(prefixed);
    folders
        .find(|folder| folder.join("kernel.json").exists())
        .context("it is not installed: run `shaderbook install`")
}

fn check_kernel(toolchain: Option<&Toolchain>) -> Result<String> {
    let folder = installed_kernel()?;
    if let Some(toolchain) = toolchain {
        ensure!(
            library::find(toolchain, &folder).is_some()
                || (!folder.join(NAME).exists() && library::can_build(&folder)),
            "the one in {} was built for another version of Rust or of shaderbook: run `shaderbook install`",
            folder.display()
        );
    }
    Ok(folder.display().to_string())
}

pub fn run() -> ExitCode {
    let found = |program, fix| which::which(program).map(|path| path.display().to_string()).context(fix);
    let toolchain = Toolchain::find();
    let has_rust = toolchain.is_ok();
    let (source, kernel) =
        (toolchain.as_ref().ok().map(Toolchain::source), check_kernel(toolchain.as_ref().ok()));
    let checks = [
        ("renderer", Some(draw_a_triangle())),
        ("Rust", Some(toolchain.map(|toolchain| toolchain.version))),
        ("rust-src", source.map(|source| source.map(|folder| folder.display().to_string()))),
        (
            "linker",
            Some(found("cc", "not found: on Debian or Ubuntu, `sudo apt-get install build-essential`")),
        ),
        ("kernel", Some(kernel)),
        (
            "Jupyter",
            Some(found("jupyter", "not on PATH: `pip install jupyterlab`, or activate its environment")),
        ),
    ];
    let mut code = ExitCode::SUCCESS;
    for (name, check) in checks {
        match check {
            Some(Ok(finding)) => println!("ok       {name}: {finding}"),
            // GLSL cells work without these.
            Some(Err(error)) if !has_rust && ["Rust", "linker"].contains(&name) => {
                println!("optional {name}: {error}")
            }
            Some(Err(error)) => {
                println!("MISSING  {name}: {error}");
                code = ExitCode::FAILURE;
            }
            None => {}
        }
    }
    code
}
