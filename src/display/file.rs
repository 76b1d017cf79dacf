//! Reads and writes the user's files.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};
use std::path::{Path, absolute};

use crate::values::error::{Error, Result, bail};
use crate::values::limits::MAX_FILE_BYTES;

/// The path in full, since a notebook's working folder is not always the one that people expect.
pub fn shown(path: &Path) -> String {
    absolute(path).as_deref().unwrap_or(path).display().to_string()
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let unreadable = |error| Error::new(format!("cannot read {}: {error}", shown(path)));
    let (metadata, mut bytes) = (fs::metadata(path).map_err(unreadable)?, Vec::new());
    if metadata.len() <= MAX_FILE_BYTES {
        bytes.reserve_exact(metadata.len() as usize);
        File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(unreadable)?;
    }
    if metadata.len().max(bytes.len() as u64) > MAX_FILE_BYTES {
        bail!(
            "{} is over the limit of {} MiB for a file: make a smaller one",
            shown(path),
            MAX_FILE_BYTES >> 20
        );
    }
    Ok(bytes)
}

/// Writes what `encode` makes for the path's extension, which must be one of `extensions`.
pub fn save(path: &Path, extensions: &[&str], encode: &mut dyn FnMut(&str) -> Result<Vec<u8>>) -> Result<()> {
    match extensions.iter().find(|known| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(known)))
    {
        // Encoding can take minutes, so this is seen to first.
        Some(_) if absolute(path).is_ok_and(|path| path.parent().is_some_and(|folder| !folder.exists())) => {
            bail!("cannot save {}: there is no such folder. Create its folder first", shown(path))
        }
        Some(extension) => write(path, &encode(extension)?),
        None => {
            bail!("cannot save this as {}: end the name in .{}", path.display(), extensions.join(" or ."))
        }
    }
}

/// Never leaves half a file in place of a good one.
fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, bytes).map_err(|error| Error::new(format!("cannot save {}: {error}", shown(path))))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Through a link, it is the linked file that changes.
    let path = &path.canonicalize().unwrap_or_else(|_| path.into());
    let draft = path.with_file_name(format!(".shaderbook-{:x}.tmp", RandomState::new().hash_one(path)));
    let mut file = File::create_new(&draft)?;
    let mut finish = || {
        if let Ok(old) = fs::metadata(path) {
            file.set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.sync_data()?;
        fs::rename(&draft, path)
    };
    finish().inspect_err(|_| drop(fs::remove_file(&draft)))
}
