//! Scores the shader rules against a file of a browser's verdicts.
//!
//! Each line is JSON with `vs` and `fs`, the two shaders, `links`, the browser's verdict, and `source`, a label.

use std::error::Error;
use std::process::ExitCode;
use std::{env, fs};

use serde::Deserialize;

#[derive(Deserialize)]
struct Pair {
    vs: String,
    fs: String,
    links: bool,
    source: String,
}

fn has_space_before_version(shader: &str) -> bool {
    shader.starts_with(char::is_whitespace) && shader.trim_start().starts_with("#version")
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let path = env::args().nth(1).ok_or("give the path of a .jsonl file of verdicts")?;
    let gl = shaderbook::canvas(1, 1);
    let (mut agreed, mut lenient, mut differing) = (0, 0, 0);
    for (line, number) in fs::read_to_string(path)?.lines().zip(1..) {
        let Pair { vs, fs, links, source } = serde_json::from_str(line)?;
        match gl.try_program(&vs, &fs) {
            ours if ours.is_ok() == links => agreed += 1,
            Ok(_) if has_space_before_version(&vs) || has_space_before_version(&fs) => lenient += 1,
            ours => {
                differing += 1;
                let verdict =
                    ours.map_or_else(|error| format!("refuse it:\n{error}"), |_| "accept it".into());
                println!("line {number} ({source}): unlike the browser, we {verdict}");
            }
        }
    }
    println!(
        "{agreed} agree, {lenient} differ by white space before #version, and {differing} differ otherwise"
    );
    Ok(if differing == 0 && agreed > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
