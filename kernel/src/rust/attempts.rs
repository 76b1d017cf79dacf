//! Builds evcxr's source with as many of our amendments as it can take.

use std::io;

use super::job::Built;
use super::{functions, generated, stored};

impl Built {
    fn complains_of(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.log.contains(word))
    }

    /// Whether the cell's value cannot show itself, which is no error.
    fn has_plain_value(&self) -> bool {
        self.complains_of(&["`evcxr_display`"])
    }
}

pub struct Attempts<'a> {
    pub cell: &'a str,
    /// Whether the last build found that the cell's value cannot show itself.
    pub has_plain_value: bool,
    pub rustc: &'a dyn Fn(String) -> io::Result<Built>,
}

impl Attempts<'_> {
    pub fn build(&mut self, source: &str) -> io::Result<Built> {
        let Some(displaying) = generated::displaying_again(source) else {
            let built = self.amend_and_build(source)?;
            self.has_plain_value = built.has_plain_value();
            return Ok(built);
        };
        if !self.has_plain_value {
            let built = self.amend_and_build(&displaying)?;
            if !built.has_plain_value() {
                return Ok(built);
            }
        }
        self.amend_and_build(source)
    }

    fn amend_and_build(&self, source: &str) -> io::Result<Built> {
        let (mut kept, mut unused, mut may_shorten) =
            (stored::redeclared(source), stored::unused(source), true);
        loop {
            let amended = generated::amended(source, &kept, &unused);
            let shortened = may_shorten.then(|| functions::without_idle(&amended, self.cell)).flatten();
            let (is_shortened, built) = (shortened.is_some(), (self.rustc)(shortened.unwrap_or(amended))?);
            if built.status == 0 {
                return Ok(built);
            }
            // Any error may be better told with every function in sight. For a name that it cannot find,
            // rustc also suggests the nearest of all the variables.
            if !unused.is_empty() && built.complains_of(&["E042"]) {
                (unused, may_shorten) = Default::default();
            } else if !kept.is_empty() && built.complains_of(&["E0382", "E0505"]) {
                // An old value that the cell has moved cannot be kept.
                kept.clear();
            } else if is_shortened && !built.has_plain_value() {
                may_shorten = false;
            } else {
                return Ok(built);
            }
        }
    }
}
