//! Splits a stream of bytes into text, the library's events and evcxr's markers, wherever the reads happen to end.

use memchr::{memchr2, memmem};
use shaderbook::host::EVENT_START;

const MARKER_START: &[u8] = b"EVCXR_";

#[derive(Debug, PartialEq)]
pub enum Piece {
    Text(String),
    Event(Vec<u8>),
    /// From `EVCXR_` to the end of its line, with the newline. It may be a user's own text.
    Marker(String),
}

#[derive(Default)]
pub struct Splitter(Vec<u8>);

impl Splitter {
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<Piece> {
        self.0.extend_from_slice(bytes);
        std::iter::from_fn(|| self.next_piece()).collect()
    }

    /// Returns what is buffered at the end of the stream. An incomplete event is dropped.
    pub fn finish(&mut self) -> Option<Piece> {
        let is_text = !self.0.is_empty() && !self.0.starts_with(EVENT_START);
        let text = self.take(self.0.len());
        is_text.then_some(Piece::Text(text))
    }

    fn take(&mut self, length: usize) -> String {
        String::from_utf8_lossy(self.0.drain(..length).as_slice()).into()
    }

    fn next_piece(&mut self) -> Option<Piece> {
        let bytes = &self.0[..];
        if let Some(rest) = bytes.strip_prefix(EVENT_START) {
            let (length, rest) = rest.split_first_chunk()?;
            let event = rest.get(..u64::from_le_bytes(*length) as usize)?.to_vec();
            self.0.drain(..bytes.len() - rest.len() + event.len());
            return Some(Piece::Event(event));
        }
        if bytes.starts_with(MARKER_START) {
            let end = memchr2(b'\n', EVENT_START[0], bytes)?;
            return Some(if bytes[end] == b'\n' {
                Piece::Marker(self.take(end + 1))
            } else {
                Piece::Text(self.take(end))
            });
        }
        let starts = [EVENT_START, MARKER_START];
        let is_unfinished = |tail: &[u8]| {
            let is_cut_character = str::from_utf8(tail)
                .is_err_and(|error| error.valid_up_to() == 0 && error.error_len().is_none());
            is_cut_character || starts.iter().any(|start| start.starts_with(tail))
        };
        let tail = || {
            (bytes.len().saturating_sub(EVENT_START.len())..bytes.len())
                .find(|at| is_unfinished(&bytes[*at..]))
        };
        let length = starts
            .iter()
            .filter_map(|start| memmem::find(bytes, start))
            .min()
            .or_else(tail)
            .unwrap_or(bytes.len());
        (length > 0).then(|| Piece::Text(self.take(length)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn event(content: &[u8]) -> Vec<u8> {
        [EVENT_START, &(content.len() as u64).to_le_bytes(), content].concat()
    }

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
    fn text_events_and_markers_come_in_order() {
        let printed = ["日本EVCXR_ no end".as_bytes(), &event(b"EVCXR_\n"), b"EEVCXR_A\nb"].concat();
        let expected = [
            Piece::Text("日本EVCXR_ no end".into()),
            Piece::Event(b"EVCXR_\n".into()),
            Piece::Text("E".into()),
            Piece::Marker("EVCXR_A\n".into()),
            Piece::Text("b".into()),
        ];
        assert_eq!(split(&printed, || 1), expected);
    }

    #[test]
    fn where_the_reads_end_makes_no_difference() {
        let texts = ["EVCXR_", "EVC", "\n", "é日", "E", "shaderbook"].map(|text| text.as_bytes().to_vec());
        let parts = [&texts[..], &[event(b""), event(EVENT_START), vec![0xff]]].concat();
        for seed in 0..3000 {
            let mut random = fastrand::Rng::with_seed(seed);
            let printed: Vec<u8> =
                (0..random.usize(..40)).flat_map(|_| parts[random.usize(..parts.len())].clone()).collect();
            let whole = split(&printed, || usize::MAX);
            assert_eq!(split(&printed, || random.usize(1..9)), whole, "{printed:?}");
        }
    }
}
