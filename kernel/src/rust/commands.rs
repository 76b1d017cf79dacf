//! evcxr's `:commands`, which stand at the top of a cell.

use crate::frontend::Failure;

pub const PRELUDE: &str = "use shaderbook::prelude::*;";

fn is_blank(line: &str) -> bool {
    line.trim().is_empty() || line.starts_with("//")
}

fn head(cell: &str) -> impl Iterator<Item = &str> {
    let is_head =
        |line: &&str| is_blank(line) || line.trim_start().starts_with([':', '!']) || line.trim() == PRELUDE;
    cell.split_inclusive('\n').take_while(is_head)
}

/// The cell without the lines that only the stock kernel needs. They become spaces, so every offset holds.
pub fn adapted(cell: &str) -> Result<String, Failure> {
    let mut code = String::new();
    for line in head(cell) {
        let mut words = line.split([' ', '=', '\r', '\n']).filter(|word| !word.is_empty());
        match (words.next(), words.next()) {
            (Some(command @ (":linker" | ":toolchain" | ":codegen_backend")), Some(_)) => {
                let mend = "To change Rust, run `rustup default` and restart the kernel";
                return Err(Failure::new(
                    "Error",
                    format!(
                        "`{command}` is not supported: cells link a library that is already built. {mend}"
                    ),
                ));
            }
            (Some(":dep"), Some("shaderbook")) | (Some("use"), _) => {
                code.extend(line.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
            }
            _ => code += line,
        }
    }
    Ok(code.clone() + &cell[code.len()..])
}

pub fn is_empty(code: &str) -> bool {
    code.lines().all(|line| is_blank(line.trim_start()))
}

/// `:clear` forgets the library along with all else.
pub fn clears(code: &str) -> bool {
    head(code).any(|line| line.trim() == ":clear")
}
