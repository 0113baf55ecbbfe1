//! A changed copy of a text that remembers where its bytes came from, so that errors point into the paste.

#[derive(Debug, Default)]
pub struct Edited {
    pub text: String,
    /// `(offset here, offset in the source)` wherever the distance between the two changes.
    marks: Vec<(u32, u32)>,
}

impl Edited {
    /// `source` with some stretches replaced. `change` gives the length and the replacement of one that starts at an
    /// offset with one of `first_bytes`, and is told whether the text so far ends in a line break.
    pub fn replacing(
        source: &str,
        first_bytes: &[u8],
        change: &mut dyn FnMut(usize, bool) -> Option<(usize, Option<char>)>,
    ) -> Edited {
        let (mut out, mut copied) = (Edited::default(), 0);
        let is_candidate: [bool; 256] = std::array::from_fn(|byte| first_bytes.contains(&(byte as u8)));
        for (at, _) in source.bytes().enumerate().filter(|(_, byte)| is_candidate[usize::from(*byte)]) {
            let so_far = if copied < at { &source[..at] } else { &out.text };
            if at >= copied
                && let Some((length, plain)) = change(at, so_far.ends_with('\n'))
            {
                out.push(&source[copied..at], copied);
                plain.into_iter().for_each(|plain| out.push(plain.encode_utf8(&mut [0; 4]), at));
                copied = at + length;
            }
        }
        out.push(&source[copied..], copied);
        out
    }

    /// Appends `piece`, which stands for what is at `source`.
    #[inline]
    pub fn push(&mut self, piece: &str, source: usize) {
        let mark = (self.text.len() as u32, source as u32);
        let last = self.marks.last().copied().unwrap_or_default();
        if mark.0.wrapping_sub(last.0) != mark.1.wrapping_sub(last.1) {
            self.marks.push(mark);
        }
        self.text.push_str(piece);
    }

    pub fn truncate(&mut self, length: usize) {
        self.text.truncate(length);
        while self.marks.pop_if(|mark| mark.0 as usize >= length).is_some() {}
    }

    pub fn source_of(&self, offset: usize) -> usize {
        let after = self.marks.partition_point(|mark| mark.0 as usize <= offset);
        let (here, source) = self.marks[..after].last().copied().unwrap_or_default();
        (offset - here as usize).saturating_add(source as usize)
    }
}
