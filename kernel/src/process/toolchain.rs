//! Finds a Rust that is new enough, even where Jupyter's PATH lacks it or has an older one first.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, bail};
use cargo_metadata::semver::Version;

use super::environment::{user_value, with_user_environment};

/// In the kernel's folder, this file names the toolchain that `install` used.
pub const RECORD: &str = "toolchain.txt";

const OLDEST_RUST: &str = env!("CARGO_PKG_RUST_VERSION");

#[derive(Clone)]
pub struct Toolchain {
    pub sysroot: PathBuf,
    /// Such as `rustc 1.100.1 (20ddd0171 2026-11-25)`.
    pub version: String,
}

fn output_of(command: &mut Command) -> Option<String> {
    let output = command.stdin(Stdio::null()).stderr(Stdio::null()).output().ok()?;
    String::from_utf8(output.stdout).ok().filter(|_| output.status.success()).map(|text| text.trim().into())
}

/// The folder of this program, which for a kernel is the one that `install` made.
pub fn own_folder() -> Result<PathBuf> {
    Ok(env::current_exe()?.canonicalize()?.parent().context("the program is in no folder")?.into())
}

fn cargo_home() -> Option<PathBuf> {
    env::var_os("CARGO_HOME").map(PathBuf::from).or(env::home_dir().map(|home| home.join(".cargo")))
}

impl Toolchain {
    fn of(rustc: &Path) -> Option<Toolchain> {
        // From the root folder, rustup sees no rust-toolchain.toml of a project that holds the notebook.
        let ask =
            |option| output_of(with_user_environment(Command::new(rustc).current_dir("/").args(option)));
        Some(Toolchain { sysroot: ask(&["--print", "sysroot"][..])?.into(), version: ask(&["--version"])? })
    }

    fn is_too_old(&self) -> bool {
        let release = |text: &str| Version::parse(text).ok().map(|version| (version.major, version.minor));
        let own = self.version.split(' ').nth(1).and_then(release);
        own.is_some() && own < release(&format!("{OLDEST_RUST}.0"))
    }

    pub fn find() -> Result<Toolchain> {
        let recorded = fs::read_to_string(own_folder()?.join(RECORD)).ok().map(PathBuf::from);
        let elsewhere = [cargo_home(), recorded].into_iter().flatten().map(|root| root.join("bin"));
        let (path, mut too_old) = (user_value("PATH").unwrap_or_default(), None);
        for folder in env::split_paths(&path).chain(elsewhere) {
            match Toolchain::of(&folder.join("rustc")) {
                Some(toolchain) if !toolchain.is_too_old() => return Ok(toolchain),
                other => too_old = too_old.or(other),
            }
        }
        match too_old {
            Some(Toolchain { sysroot, version }) => bail!(
                "Rust cells need Rust {OLDEST_RUST} or later, and {} has {version}: \
                 run `rustup update`, or install Rust from https://rustup.rs",
                sysroot.display()
            ),
            None => bail!(
                "Rust cells need rustc and cargo, and neither is on PATH: install Rust from https://rustup.rs"
            ),
        }
    }

    fn bin(&self) -> PathBuf {
        self.sysroot.join("bin")
    }

    pub fn rustc(&self) -> PathBuf {
        self.bin().join("rustc")
    }

    pub fn cargo(&self) -> Command {
        let own = Some(self.bin().join("cargo")).filter(|cargo| cargo.exists());
        let mut cargo = Command::new(own.unwrap_or_else(|| "cargo".into()));
        cargo.env("RUSTC", self.rustc()).stdin(Stdio::null());
        cargo
    }

    /// It acts on the toolchain that [`Toolchain::find`] finds through rustup.
    pub fn rustup() -> Command {
        let own = cargo_home().map(|home| home.join("bin/rustup")).filter(|rustup| rustup.exists());
        let mut rustup = Command::new(own.unwrap_or_else(|| "rustup".into()));
        with_user_environment(&mut rustup).current_dir("/");
        rustup
    }

    fn ask(&self, arguments: &[&str]) -> Result<String> {
        output_of(Command::new(self.rustc()).args(arguments))
            .with_context(|| format!("{} does not run", self.rustc().display()))
    }

    /// Such as `x86_64-unknown-linux-gnu`.
    pub fn host(&self) -> Result<String> {
        self.ask(&["--print", "host-tuple"])
    }

    /// Where the standard library's shared object is.
    pub fn library_folder(&self) -> Result<PathBuf> {
        self.ask(&["--print", "target-libdir"]).map(PathBuf::from)
    }

    /// Flags that have rustc call its own linker, which saves starting the C compiler and two more programs on the way.
    /// `standard` is [`Toolchain::library_folder`]. `None` where the toolchain or the system lacks a part.
    pub fn direct_link_flags(standard: &Path) -> Option<Vec<String>> {
        let linker = Some(standard.with_file_name("bin/rust-lld"))
            .filter(|linker| cfg!(target_os = "linux") && linker.exists())?;
        let mut flags = vec![format!("-Clinker={}", linker.display()), "-Clinker-flavor=ld.lld".into()];
        for library in ["libc.so", "libgcc_s.so"] {
            let file =
                PathBuf::from(output_of(Command::new("cc").arg(format!("-print-file-name={library}")))?);
            flags.push(format!("-Lnative={}", file.parent().filter(|_| file.is_absolute())?.display()));
        }
        Some(flags)
    }

    /// evcxr reads the standard library's source to find the types of variables.
    pub fn source(&self) -> Result<PathBuf> {
        let named = user_value("RUST_SRC_PATH");
        let folders = [named.map(PathBuf::from), Some(self.sysroot.join("lib/rustlib/src/rust/library"))];
        folders.into_iter().flatten().find(|folder| folder.join("core").exists()).context(
            "Rust cells need the standard library's source: run `rustup component add rust-src`, \
             or install your system's rust-src package and name its `library` folder in RUST_SRC_PATH",
        )
    }
}
