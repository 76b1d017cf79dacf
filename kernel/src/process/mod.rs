//! The kernel's processes: how they start, how they are interrupted, and how they end.

pub mod interrupt;
pub mod janitor;
pub mod launch;
pub mod renderers;
pub mod toolchain;

/// evcxr runs its builds through a program of this name if PATH has one, which is how ours gets them.
pub const BUILDER_NAME: &str = "mold";

/// Where the user's own value is kept of a variable that the kernel changes.
fn kept_name(variable: &str) -> String {
    format!("SHADERBOOK_USER_{variable}")
}
