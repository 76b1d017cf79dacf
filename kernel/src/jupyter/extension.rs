//! Answers the JupyterLab extension. It asks by opening a comm, and the answer closes it.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};
use shaderbook::cells::Mark;

use crate::cells::Cells;
use crate::frontend::{CellResult, Failure, text_data};

pub const COMM_TARGET: &str = "shaderbook";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Question {
    /// The errors in a cell's shaders.
    Check(String),
    /// What `%` lines give for a picture in a cell. With `keep`, it becomes the last picture.
    About { cell: String, png: String, lines: Vec<String>, keep: bool },
}

pub fn answer(cells: &mut Cells, question: &Value) -> Value {
    match Question::deserialize(question) {
        Ok(Question::Check(code)) => {
            // The editor counts in UTF-16.
            let place = |byte| code[..code.floor_char_boundary(byte)].encode_utf16().count();
            let mark = |Mark { span, message }| json!({ "from": place(span.start), "to": place(span.end), "message": message });
            json!({ "marks": cells.marks(&code).into_iter().map(mark).collect::<Vec<_>>() })
        }
        Ok(Question::About { cell, png, lines, keep }) => {
            let png = BASE64_STANDARD.decode(png.replace('\n', "")).unwrap_or_default();
            let answer = |outcome: CellResult| match outcome {
                Ok(data) => json!({ "ok": true, "data": data }),
                Err(Failure { report, .. }) => json!({ "ok": false, "data": text_data(report) }),
            };
            let outcomes = cells.about(&cell, &png, &lines, keep);
            json!({ "answers": outcomes.map(|outcomes| outcomes.into_iter().map(answer).collect::<Vec<_>>()) })
        }
        Err(_) => json!({}),
    }
}
