//! Limits that the user can change through the environment.

use std::env;

use crate::values::error::{Result, bail};
use crate::values::limits::{MEMORY_LIMIT, TIME_LIMIT};

fn positive(variable: &str, default: f64, unit: &str) -> Result<f64> {
    let Ok(setting) = env::var(variable) else { return Ok(default) };
    match setting.trim().parse() {
        Ok(value) if value > 0.0 => Ok(value),
        _ => bail!("{variable} is {setting:?}: set it to a number of {unit}, such as {}", 2.0 * default),
    }
}

/// In seconds.
pub fn time_limit() -> Result<f32> {
    positive("SHADERBOOK_TIME_LIMIT", TIME_LIMIT.into(), "seconds").map(|seconds| seconds as f32)
}

/// In mebibytes.
pub fn memory_limit() -> Result<u64> {
    positive("SHADERBOOK_MEMORY_LIMIT", MEMORY_LIMIT as f64, "MiB").map(|mebibytes| mebibytes as u64)
}

pub fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| !value.is_empty() && value != "0")
}
