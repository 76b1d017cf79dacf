//! Notes the pictures that Rust cells show, for `%save` and `%check`.

use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
use shaderbook::lock::lock;

use crate::frontend::{Data, Frontend, Stream};

/// Passes everything on to another front end.
pub struct LastPicture {
    frontend: Arc<dyn Frontend>,
    png: Mutex<Option<String>>,
}

impl LastPicture {
    pub fn new(frontend: Arc<dyn Frontend>) -> LastPicture {
        LastPicture { frontend, png: Mutex::default() }
    }

    pub fn note(&self, data: &Data) {
        if let Some(png) = data.get("image/png").and_then(|png| png.as_str()) {
            *lock(&self.png) = Some(png.into());
        }
    }

    /// If one has been shown since this was last called.
    pub fn take(&self) -> Option<Vec<u8>> {
        BASE64_STANDARD.decode(lock(&self.png).take()?).ok()
    }
}

impl Frontend for LastPicture {
    fn print(&self, stream: Stream, text: &str) {
        self.frontend.print(stream, text);
    }

    fn display(&self, data: Data) {
        self.note(&data);
        self.frontend.display(data);
    }

    fn progress(&self, line: &str) {
        self.frontend.progress(line);
    }

    fn ask(&self, prompt: &str, is_password: bool, give_up: &dyn Fn() -> bool) -> Option<String> {
        self.frontend.ask(prompt, is_password, give_up)
    }
}
