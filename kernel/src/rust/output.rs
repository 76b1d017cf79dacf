//! Splits a stream of bytes into text, content blocks and evcxr's markers, wherever the reads happen to end.

use std::mem;

use memchr::{memchr, memmem};
use shaderbook::host::{BEGIN_CONTENT, END_CONTENT};

const PREFIX: &[u8] = b"EVCXR_";
const MARKERS: [&str; 5] = [
    "EVCXR_EXECUTION_COMPLETE",
    "EVCXR_PANIC_NOTIFICATION",
    "EVCXR_ERROR_OCCURRED",
    "EVCXR_VARIABLE_CHANGED_TYPE:",
    "EVCXR_INPUT_REQUEST",
];

#[derive(Debug, PartialEq)]
pub enum Piece {
    Text(String),
    /// A MIME type and its content.
    Content(String, String),
    Marker(String),
}

#[derive(Default)]
pub struct Splitter {
    is_plain: bool,
    pending: Vec<u8>,
    /// The type of the block that `pending` is the start of, and how much of that has been searched for its end.
    block: Option<(String, usize)>,
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}

/// How many of the last bytes are the start of a character.
fn unfinished_character(bytes: &[u8]) -> usize {
    let is_cut = |tail: &[u8]| {
        str::from_utf8(tail).is_err_and(|error| error.valid_up_to() == 0 && error.error_len().is_none())
    };
    (1..=bytes.len().min(3)).find(|length| is_cut(&bytes[bytes.len() - length..])).unwrap_or(0)
}

impl Splitter {
    /// For a stream that is all text.
    pub fn plain() -> Splitter {
        Splitter { is_plain: true, ..Splitter::default() }
    }

    pub fn feed(&mut self, bytes: &[u8]) -> Vec<Piece> {
        self.pending.extend_from_slice(bytes);
        std::iter::from_fn(|| self.next_piece()).collect()
    }

    /// Gives up waiting for the rest. Half a block is dropped.
    pub fn finish(&mut self) -> Option<Piece> {
        let (rest, block) = (mem::take(&mut self.pending), self.block.take());
        (block.is_none() && !rest.is_empty()).then(|| Piece::Text(text(&rest)))
    }

    fn take(&mut self, length: usize, skipped: usize) -> String {
        let taken = text(&self.pending[..length]);
        self.pending.drain(..length + skipped);
        taken
    }

    fn next_piece(&mut self) -> Option<Piece> {
        if let Some((mime, searched)) = self.block.take() {
            return self.end_block(mime, searched);
        }
        let found = memmem::find(&self.pending, PREFIX).filter(|_| !self.is_plain);
        let length = found.unwrap_or_else(|| {
            let may_be_marker =
                (1..PREFIX.len()).find(|length| !self.is_plain && self.pending.ends_with(&PREFIX[..*length]));
            self.pending.len() - may_be_marker.unwrap_or_else(|| unfinished_character(&self.pending))
        });
        if length > 0 {
            return Some(Piece::Text(self.take(length, 0)));
        }
        let line = text(&self.pending[..found.and(memchr(b'\n', &self.pending))?]);
        if let Some(mime) = line.strip_prefix(BEGIN_CONTENT) {
            // The line's end stays, since an empty block has no other before its last line.
            self.pending.drain(..memchr(b'\n', &self.pending)?);
            self.end_block(mime.trim().into(), 0)
        } else if MARKERS.iter().any(|marker| line.starts_with(marker)) {
            Some(Piece::Marker(self.take(memchr(b'\n', &self.pending)?, 1)))
        } else {
            Some(Piece::Text(self.take(PREFIX.len(), 0)))
        }
    }

    fn end_block(&mut self, mime: String, searched: usize) -> Option<Piece> {
        let mut from = searched;
        while let Some(at) = memmem::find(&self.pending[from..], PREFIX).map(|at| from + at) {
            let Some(end) = memchr(b'\n', &self.pending[at..]) else {
                self.block = Some((mime, at));
                return None;
            };
            let line = &self.pending[at..at + end];
            if line == END_CONTENT.as_bytes() {
                let content = self.take(at, end + 1);
                let content = content.strip_prefix('\n').unwrap_or(&content);
                return Some(Piece::Content(mime, content.strip_suffix('\n').unwrap_or(content).into()));
            }
            // A cell that ends inside a block would otherwise never be seen to end.
            if MARKERS[..3].iter().any(|marker| line == marker.as_bytes())
                || line.starts_with(BEGIN_CONTENT.as_bytes())
            {
                self.pending.drain(..at);
                return self.next_piece();
            }
            from = at + PREFIX.len();
        }
        self.block = Some((mime, self.pending.len().saturating_sub(PREFIX.len()).max(from)));
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(bytes: &[u8], mut cut: impl FnMut() -> usize) -> Vec<Piece> {
        let (mut splitter, mut pieces, mut rest) = (Splitter::default(), Vec::new(), bytes);
        while !rest.is_empty() {
            let (now, later) = rest.split_at(cut().min(rest.len()));
            pieces.extend(splitter.feed(now));
            rest = later;
        }
        pieces.extend(splitter.finish());
        pieces.dedup_by(|later, first| match (later, first) {
            (Piece::Text(later), Piece::Text(first)) => {
                first.push_str(later);
                true
            }
            _ => false,
        });
        pieces
    }

    #[test]
    fn text_blocks_and_markers_come_in_order() {
        let printed = "日本E\nEVCXR_BEGIN_CONTENT a/b\nx\ny\nEVCXR_END_CONTENT\nEVCXR_ no endEVCXR_EXECUTION_COMPLETE\n";
        let expected = [
            Piece::Text("日本E\n".into()),
            Piece::Content("a/b".into(), "x\ny".into()),
            Piece::Text("EVCXR_ no end".into()),
            Piece::Marker("EVCXR_EXECUTION_COMPLETE".into()),
        ];
        assert_eq!(split(printed.as_bytes(), || 1), expected);
    }

    #[test]
    fn where_the_reads_end_makes_no_difference() {
        let parts = [
            "EVCXR_",
            "BEGIN_CONTENT a",
            "END_CONTENT",
            "\n",
            "\n",
            "é日",
            "E",
            "PANIC_NOTIFICATION",
            "text",
        ];
        for seed in 0..3000 {
            let mut random = fastrand::Rng::with_seed(seed);
            let printed: String =
                (0..random.usize(..40)).map(|_| parts[random.usize(..parts.len())]).collect();
            let whole = split(printed.as_bytes(), || usize::MAX);
            assert_eq!(split(printed.as_bytes(), || random.usize(1..9)), whole, "{printed:?}");
        }
    }
}
