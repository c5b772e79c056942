//! Streams of text.

use super::Stream;

/// The longest line that is put together from several slices. Real ones are a few hundred bytes.
const MAX_LINE_BYTES: usize = 16 << 20;

impl Stream {
    /// Visits each line that is not blank, in order and without its line end. A line that a gap or
    /// the stream's end cut short is left out.
    pub fn lines(&self, mut visit: impl FnMut(&str)) {
        let (mut buffer, mut lines, mut unreadable) = (Vec::new(), 0, 0);
        for extent in &self.extents {
            if !extent.continues || buffer.len() > MAX_LINE_BYTES {
                unreadable += buffer.drain(..).len();
            }
            self.read_into(extent, u64::MAX, &mut buffer);
            let whole = buffer.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
            let text = String::from_utf8_lossy(&buffer[..whole]);
            for line in text.trim_start_matches('\u{feff}').lines().filter(|line| !line.trim_start().is_empty()) {
                visit(line);
                lines += 1;
            }
            buffer.drain(..whole);
        }
        self.account.read(lines, (unreadable + buffer.len()) as u64);
    }
}
