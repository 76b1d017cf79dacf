//! The library that cells link: optimised, shared, and built once for each Rust toolchain.

use std::env::consts::{DLL_EXTENSION, DLL_PREFIX};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use shaderbook::host::{THIN_SOURCES, fingerprint};
use toml::{Table, toml};

use crate::build::cargo;
use crate::process::toolchain::Toolchain;

/// In the kernel's folder: the sources with their dependencies, and a copy for rust-analyzer.
const SOURCE: &str = "source";
const OUTLINE: &str = "outline";
/// The threshold is that of `opt-level = 3`, so that the calls in a loop over pixels are inlined.
const BUILD_FLAGS: [&str; 2] = ["-Cprefer-dynamic", "-Cllvm-args=-inline-threshold=275"];

pub fn cache_folder() -> Option<PathBuf> {
    dirs::cache_dir().map(|cache| cache.join("shaderbook"))
}

/// A crate that has the library's names and types, and that cargo can describe with no registry.
pub fn outline(kernel_folder: &Path) -> PathBuf {
    kernel_folder.join(OUTLINE)
}

pub fn shared_object(build: &Path) -> PathBuf {
    build.join(format!("{DLL_PREFIX}shaderbook.{DLL_EXTENSION}"))
}

fn build_name(toolchain: &Toolchain) -> String {
    format!("build-{}", fingerprint(&(THIN_SOURCES, BUILD_FLAGS, &toolchain.version)))
}

/// The library's manifest without its renderer, and the outline's.
fn manifests() -> Result<[Table; 2]> {
    let (_, text) =
        THIN_SOURCES.iter().find(|(path, _)| *path == "Cargo.toml").context("the manifest is embedded")?;
    let full: Table = text.parse()?;
    let mut dependencies = full["dependencies"].as_table().context("the library has dependencies")?.clone();
    dependencies.retain(|_, dependency| dependency.get("optional").is_none());
    let (version, for_script) = (env!("CARGO_PKG_VERSION"), full["build-dependencies"].clone());
    let glam_features = dependencies["glam"]["features"].clone();
    // Cargo would otherwise take "*" to cover the crates that run only during the build.
    let levels = toml! {
        "*" = { opt-level = 3 }
        proc-macro2 = { opt-level = 0 }
        serde_derive = { opt-level = 0 }
        syn = { opt-level = 0 }
    };
    let real = toml! {
        package = { name = "shaderbook", version = version, edition = "2024" }
        lib = { crate-type = ["dylib"] }
        features = { renderer = [] }
        // At this level, unlike 2 and 3, rustc lets cells reuse the library's generic code.
        profile = { release = { opt-level = "s", codegen-units = 1, package = levels } }
        dependencies = dependencies
        build-dependencies = for_script
        [workspace]
    };
    let outline = toml! {
        package = { name = "shaderbook", version = version, edition = "2024", build = false }
        dependencies = { glam = { path = "../source/vendor/glam", default-features = false, features = glam_features } }
    };
    Ok([real, outline])
}

pub fn unpack(toolchain: &Toolchain, kernel_folder: &Path) -> Result<()> {
    for (name, manifest) in [SOURCE, OUTLINE].into_iter().zip(manifests()?) {
        for (path, text) in THIN_SOURCES {
            let file = kernel_folder.join(name).join(path);
            fs::create_dir_all(file.parent().context("a file is in a folder")?)?;
            let is_outlined = name == OUTLINE && path.ends_with(".rs");
            fs::write(file, if is_outlined { super::outline::of(text)? } else { text.to_string() })?;
        }
        fs::write(kernel_folder.join(name).join("Cargo.toml"), manifest.to_string())?;
    }
    // Building this program has usually left every crate in cargo's cache.
    let source = kernel_folder.join(SOURCE);
    let vendor = |flags: &[&str]| {
        toolchain
            .cargo()
            .args(["vendor", "--respect-source-config"])
            .args(flags)
            .current_dir(&source)
            .output()
    };
    let mut output = vendor(&["--offline"])?;
    if !output.status.success() {
        fs::remove_file(source.join("Cargo.lock")).ok();
        output = vendor(&[])?;
    }
    ensure!(
        output.status.success(),
        "cannot fetch the library's dependencies:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(())
}

fn build(
    toolchain: &Toolchain,
    kernel_folder: &Path,
    destination: &Path,
    report: &dyn Fn(&str),
) -> Result<()> {
    let target = tempfile::tempdir_in(destination.parent().context("a build is in a folder")?)?;
    let mut cargo = toolchain.cargo();
    cargo
        .args(["build", "--release", "--frozen"])
        .args(["--config", "source.crates-io.replace-with='shaderbook'"])
        .args(["--config", "source.shaderbook.directory='vendor'"])
        .current_dir(kernel_folder.join(SOURCE))
        .env("CARGO_ENCODED_RUSTFLAGS", BUILD_FLAGS.join("\x1f"));
    let products = cargo::build(&mut cargo, &toolchain.host()?, target.path(), report)
        .with_context(|| format!("the library did not build with {}", toolchain.version))?;
    let gathered = target.path().join("gathered");
    fs::create_dir(&gathered)?;
    for file in products.libraries.iter().flat_map(|library| &library.filenames) {
        fs::rename(file, gathered.join(file.file_name().context("cargo names files")?))?;
    }
    Ok(fs::rename(gathered, destination)?)
}

/// Hard links are enough, as nothing changes these files.
fn link_tree(from: &Path, to: &Path) -> Result<()> {
    if !from.is_dir() {
        return Ok(fs::hard_link(from, to)?);
    }
    fs::create_dir(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        entry.map_err(Into::into).and_then(|entry| link_tree(&entry.path(), &to.join(entry.file_name())))
    })
}

/// Fills a new kernel folder, from the old one if that has this very library.
pub fn install(toolchain: &Toolchain, new: &Path, old: &Path) -> Result<()> {
    let name = build_name(toolchain);
    if shared_object(&old.join(&name)).exists() {
        return [SOURCE, OUTLINE, &name]
            .into_iter()
            .try_for_each(|part| link_tree(&old.join(part), &new.join(part)));
    }
    println!("Building the library that cells use, with {}.", toolchain.version);
    unpack(toolchain, new)?;
    build(toolchain, new, &new.join(name), &|line| println!("{line}"))
}

pub fn can_build(kernel_folder: &Path) -> bool {
    kernel_folder.join(SOURCE).exists()
}

/// The build for this toolchain, if there is one.
pub fn find(toolchain: &Toolchain, kernel_folder: &Path) -> Option<PathBuf> {
    let name = build_name(toolchain);
    let mut builds = [Some(kernel_folder.into()), cache_folder()]
        .into_iter()
        .flatten()
        .map(|folder: PathBuf| folder.join(&name));
    builds.find(|build| shared_object(build).exists())
}

/// The build for this toolchain. If there is none, it is made in the user's cache, as the install may be read-only.
pub fn find_or_build(toolchain: &Toolchain, kernel_folder: &Path, report: &dyn Fn(&str)) -> Result<PathBuf> {
    if let Some(build) = find(toolchain, kernel_folder) {
        return Ok(build);
    }
    ensure!(can_build(kernel_folder), "{} has no library: run `shaderbook install`", kernel_folder.display());
    which::which("cc")
        .context("Rust cells need a linker: on Debian or Ubuntu, `sudo apt-get install build-essential`")?;
    report(&format!("Building the library that Rust cells use, once for {}.", toolchain.version));
    let cache = cache_folder().context("there is no cache folder to build in: run `shaderbook install`")?;
    fs::create_dir_all(&cache).with_context(|| format!("cannot write to {}", cache.display()))?;
    let lock = File::create(cache.join("lock"))?;
    lock.lock()?;
    let destination = cache.join(build_name(toolchain));
    // Another kernel may have built it while this one waited.
    if !destination.exists() {
        build(toolchain, kernel_folder, &destination, report)?;
    }
    Ok(destination)
}
