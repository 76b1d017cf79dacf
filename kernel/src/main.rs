//! The `shaderbook` program: a Jupyter kernel, the processes that it starts, its installer, and commands for shader files.
#![forbid(unsafe_code)]

mod build;
mod cells;
mod evcxr;
mod frontend;
mod glsl;
mod install;
mod jupyter;
mod process;
mod rust;
mod shader_files;

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use shaderbook::host;
use shaderbook::session::Session;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A Jupyter kernel for learning, teaching and testing shaders.
#[derive(Parser)]
#[command(name = "shaderbook", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Draws a shader file as a picture, an animation, a video or a live page.
    Render(Box<shader_files::Render>),
    /// Makes a notebook of a Shadertoy shader.
    Import(shader_files::Import),
    /// Registers the kernel with Jupyter, and builds the library that cells use.
    Install {
        /// Install under DIR/share/jupyter, and not for this user alone.
        #[arg(long, value_name = "DIR")]
        prefix: Option<PathBuf>,
    },
    /// Removes what `install` wrote.
    Uninstall {
        /// The prefix that `install` was given.
        #[arg(long, value_name = "DIR")]
        prefix: Option<PathBuf>,
    },
    /// Draws a triangle, names the renderer, and says how to fix what is missing.
    Doctor,
    /// Writes the kernel's part of the wheel under a prefix.
    #[command(hide = true)]
    Stage { prefix: PathBuf },
    /// What Jupyter starts.
    #[command(hide = true)]
    Kernel { connection_file: PathBuf },
    /// The kernel, once its environment is set.
    #[command(hide = true)]
    Serve { connection_file: PathBuf },
    #[command(hide = true)]
    Renderer { session: PathBuf },
    #[command(hide = true)]
    Runner { session: PathBuf },
    #[command(hide = true)]
    Janitor { session: PathBuf, group: i32 },
}

fn run() -> Result<ExitCode> {
    if env::args_os().next().is_some_and(|name| Path::new(&name).ends_with(process::BUILDER_NAME)) {
        return evcxr::hook::run();
    }
    match Arguments::parse().command {
        Command::Render(render) => render.run()?,
        Command::Import(import) => import.run()?,
        Command::Install { prefix } => install::install(prefix.as_deref())?,
        Command::Uninstall { prefix } => install::uninstall(prefix.as_deref())?,
        Command::Stage { prefix } => install::stage(&prefix)?,
        Command::Doctor => return Ok(install::doctor::run()),
        Command::Kernel { connection_file } => process::launch::launch(&connection_file)?,
        Command::Serve { connection_file } => jupyter::serve(&connection_file)?,
        Command::Renderer { session } => host::serve(Session::at(session))?,
        Command::Runner { session } => evcxr::runner::run(&Session::at(session))?,
        Command::Janitor { session, group } => process::janitor::run(&session, group),
    }
    Ok(ExitCode::SUCCESS)
}

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        // A shader's errors have their own heading.
        eprintln!("error: {}", format!("{error:#}").trim_start_matches("error: "));
        ExitCode::FAILURE
    })
}
