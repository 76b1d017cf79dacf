//! Finds the files that a model names.

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::display::file;
use crate::values::error::{Result, bail};

pub struct SideFiles<'a> {
    folder: &'a Path,
}

/// Models made on Windows or macOS often spell a name in another case than the file has.
fn in_any_case(folder: PathBuf, name: &str) -> PathBuf {
    let exact = folder.join(name);
    let mut entries =
        (!exact.exists()).then(|| fs::read_dir(folder)).into_iter().flatten().flatten().flatten();
    entries.find(|entry| entry.file_name().eq_ignore_ascii_case(name)).map_or(exact, |entry| entry.path())
}

impl<'a> SideFiles<'a> {
    pub fn beside(model: &'a Path) -> SideFiles<'a> {
        SideFiles { folder: model.parent().unwrap_or(model) }
    }

    /// An absolute path is from its author's machine, so it is never followed. A file of that name beside the model is.
    pub fn find(&self, name: &str) -> Result<PathBuf> {
        let name = name.trim_matches('"').replace('\\', "/");
        let last = name.rsplit('/').next().unwrap_or_default();
        let is_relative = !name.starts_with('/') && !name.contains(':');
        let relative = is_relative.then(|| name.split('/').fold(self.folder.into(), in_any_case));
        match relative.into_iter().chain([in_any_case(self.folder.into(), last)]).find(|path| path.is_file())
        {
            Some(path) => Ok(path),
            None => bail!("there is no {last} in {}", self.folder.display()),
        }
    }

    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        file::read(&self.find(name)?)
    }

    /// Any bytes can pass for vertices, and so reach a shared notebook. So these come only from a `.bin` or from the model's own folder.
    pub fn read_vertices(&self, name: &str) -> Result<Vec<u8>> {
        let path = self.find(name)?;
        let is_hidden = |part: Component| part.as_os_str().as_encoded_bytes().starts_with(b".");
        let is_near =
            path.parent() == Some(self.folder) && !path.components().next_back().is_some_and(is_hidden);
        if !is_near && !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bin")) {
            bail!("it takes vertices from {name}, which is neither a .bin nor a plain file beside it");
        }
        file::read(&path)
    }
}
