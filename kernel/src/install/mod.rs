//! Puts all that the kernel needs in one folder where Jupyter looks: the program, the library's source, and its build.

pub mod doctor;
pub mod library;
mod outline;

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf, absolute};
use std::{env, fs, io};

use anyhow::{Context, Result};
use serde_json::json;

use crate::process::toolchain::{RECORD, Toolchain, own_folder};

const NAME: &str = "shaderbook";
const LOGO: &str = include_str!("logo.svg");
/// The wheel has the program in `bin`, four levels up from the kernel's folder.
const PROGRAM_IN_WHEEL: &str = "{resource_dir}/../../../../bin/shaderbook";

fn kernel_folder(prefix: Option<&Path>) -> Result<PathBuf> {
    let data = match (prefix, env::var_os("JUPYTER_DATA_DIR")) {
        (Some(prefix), _) => Some(prefix.join("share/jupyter")),
        (None, Some(folder)) => Some(folder.into()),
        (None, None) if cfg!(target_os = "macos") => {
            dirs::home_dir().map(|home| home.join("Library/Jupyter"))
        }
        (None, None) => dirs::data_dir().map(|data| data.join("jupyter")),
    };
    Ok(absolute(data.context("there is no home folder: give --prefix")?)?.join("kernels").join(NAME))
}

/// The running kernel's folder: the one that `install` put the program in, or else the wheel's.
pub fn home() -> Result<PathBuf> {
    let own = own_folder()?;
    if own.ends_with("bin") { kernel_folder(own.parent()) } else { Ok(own) }
}

/// Whether the wheel's other parts are installed beside the kernel.
pub fn has_wheel() -> bool {
    home().is_ok_and(|home| home.join("../../labextensions").join(NAME).exists())
}

/// Other accounts may use this install, whatever the umask or a crate's own modes say.
fn make_readable(path: &Path) -> io::Result<()> {
    let metadata = fs::metadata(path)?;
    let runs = metadata.is_dir() || metadata.permissions().mode() & 0o100 != 0;
    fs::set_permissions(path, fs::Permissions::from_mode(if runs { 0o755 } else { 0o644 }))?;
    if metadata.is_dir() {
        fs::read_dir(path)?.try_for_each(|entry| make_readable(&entry?.path()))?;
    }
    Ok(())
}

pub fn add_rust_source(toolchain: &Toolchain, report: &dyn Fn(&str)) -> Result<()> {
    if toolchain.source().is_err() {
        report("Running `rustup component add rust-src`, which Rust cells need.");
        Toolchain::rustup().args(["component", "add", "rust-src"]).output().ok();
    }
    toolchain.source().map(drop)
}

fn describe_kernel(folder: &Path, program: &Path, rust_source: Option<String>) -> io::Result<()> {
    let mut specification = json!({
        "argv": [program, "kernel", "{connection_file}"],
        "display_name": NAME,
        "language": "rust",
        "interrupt_mode": "message",
    });
    if let Some(source) = rust_source {
        specification["env"] = json!({ "RUST_SRC_PATH": source });
    }
    fs::write(folder.join("logo-svg.svg"), LOGO)?;
    fs::write(folder.join("kernel.json"), format!("{specification:#}\n"))
}

/// Writes the kernel's folder as the wheel holds it: with the library's source, and with no program or build.
pub fn stage(prefix: &Path) -> Result<()> {
    let folder = kernel_folder(Some(prefix))?;
    library::unpack(&Toolchain::find()?, &folder)?;
    describe_kernel(&folder, Path::new(PROGRAM_IN_WHEEL), None)?;
    Ok(make_readable(&folder)?)
}

pub fn install(prefix: Option<&Path>) -> Result<()> {
    let (folder, toolchain) = (kernel_folder(prefix)?, Toolchain::find()?);
    add_rust_source(&toolchain, &|line| println!("{line}"))?;
    let kernels = folder.parent().context("the kernel's folder has a parent")?;
    // An older install stays whole until the new one is.
    let staging = fs::create_dir_all(kernels)
        .and_then(|()| tempfile::Builder::new().prefix(".shaderbook-").tempdir_in(kernels))
        .with_context(|| {
            format!("cannot write to {}: use another --prefix, or an account that may", kernels.display())
        })?;
    let new = staging.path().join("new");
    fs::create_dir(&new)?;
    fs::copy(env::current_exe()?, new.join(NAME))?;
    fs::write(new.join(RECORD), toolchain.sysroot.as_os_str().as_encoded_bytes())?;
    describe_kernel(&new, &folder.join(NAME), env::var("RUST_SRC_PATH").ok())?;
    library::install(&toolchain, &new, &folder)?;
    make_readable(&new)?;
    if folder.exists() {
        fs::rename(&folder, staging.path().join("old"))?;
    }
    fs::rename(new, &folder)?;
    println!("Installed the shaderbook kernel in {}", folder.display());
    Ok(())
}

pub fn uninstall(prefix: Option<&Path>) -> Result<()> {
    let folder = kernel_folder(prefix)?;
    if !folder.exists() {
        println!(
            "No shaderbook kernel is installed in {}. If it was installed with --prefix, give the same.",
            folder.display()
        );
    }
    for folder in
        [Some(folder), library::cache_folder()].into_iter().flatten().filter(|folder| folder.exists())
    {
        fs::remove_dir_all(&folder).with_context(|| format!("cannot remove {}", folder.display()))?;
        println!("Removed {}", folder.display());
    }
    Ok(())
}
