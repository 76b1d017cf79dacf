//! Links a cell without the C compiler in between.

use std::path::Path;

/// Empty where this toolchain or system does not suit, and rustc's own way is used.
pub fn quick_flags(_standard_library: &Path) -> Vec<String> {
    Vec::new()
}
