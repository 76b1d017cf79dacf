//! Makes the session's folder, and starts the kernel again with the environment that evcxr reads.

use std::ffi::OsString;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, absolute};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use shaderbook::host::{BINARY_VARIABLE, SESSION_VARIABLE, Session};

use super::BUILDER_NAME;
use super::toolchain::Toolchain;

/// Variables that the kernel changes for evcxr's sake. The user's own values are kept under a prefix.
const BORROWED: [&str; 2] = ["PATH", "RUST_SRC_PATH"];

fn kept_name(variable: &str) -> String {
    format!("SHADERBOOK_USER_{variable}")
}

/// Gives a command that runs on the user's behalf the user's own settings.
pub fn with_user_environment(command: &mut Command) -> &mut Command {
    for variable in BORROWED {
        match env::var_os(kept_name(variable)) {
            Some(value) => command.env(variable, value),
            None => command.env_remove(variable),
        };
    }
    command
}

pub fn launch(connection_file: &Path) -> Result<()> {
    let program = env::current_exe()?;
    let folder = tempfile::Builder::new()
        .prefix("shaderbook-")
        .permissions(fs::Permissions::from_mode(0o700))
        .tempdir_in(Session::parent_folder())
        .context("cannot make a temporary folder: set TMPDIR to one that you can write to")?;
    let tools = folder.path().join("bin");
    fs::create_dir(&tools)?;
    symlink(&program, tools.join(BUILDER_NAME))?;

    // Without Rust, GLSL cells still run, and a Rust cell says what to install.
    let toolchain = Toolchain::find().ok();
    let rust = toolchain.as_ref().map(Toolchain::bin);
    // Where the source has its manifest, rust-analyzer downloads its dependencies, or offline misreads it.
    let bare_source = folder.path().join("rust-src");
    if let Some(source) = toolchain.and_then(|toolchain| toolchain.source().ok()) {
        fs::create_dir(&bare_source)?;
        ["core", "alloc", "std"]
            .into_iter()
            .try_for_each(|name| symlink(absolute(source.join(name))?, bare_source.join(name)))?;
    }
    let user_path = env::var_os("PATH").unwrap_or_default();
    let path: OsString =
        env::join_paths([tools].into_iter().chain(rust).chain(env::split_paths(&user_path)))?;
    let error = Command::new(&program)
        .arg("serve")
        .arg(connection_file)
        .envs(BORROWED.into_iter().filter_map(|variable| Some((kept_name(variable), env::var_os(variable)?))))
        .env("PATH", path)
        .env("RUST_SRC_PATH", bare_source)
        .env(SESSION_VARIABLE, folder.path())
        .env(BINARY_VARIABLE, &program)
        .env("EVCXR_TMPDIR", folder.path().join("evcxr"))
        // Settings for the stock kernel, such as another linker, do not suit this one.
        .env("EVCXR_CONFIG_DIR", folder.path())
        // Jupyter may have been started from a Rust cell.
        .env_remove("EVCXR_IS_RUNTIME")
        .exec();
    Err(error).context("cannot start the kernel")
}
