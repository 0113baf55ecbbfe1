//! The orders in which a broker, being written in Java, meets names.

use std::cmp::Ordering;

/// Java's `String.compareTo`, which compares UTF-16 code units.
pub fn compare(left: &str, right: &str) -> Ordering {
    let (left, right) = (left.as_bytes(), right.as_bytes());
    let shared = shared_prefix(left, right);
    // UTF-8 sorts alike, except that surrogate pairs (lead byte F0 and up) come before U+E000-U+FFFF (EE and EF).
    let rank = |byte: &u8| if matches!(byte, 0xEE | 0xEF) { u16::from(*byte) + 0x100 } else { u16::from(*byte) };
    left.get(shared).map(rank).cmp(&right.get(shared).map(rank))
}

/// How many leading bytes are equal. Goes by words, because wasm's `memcmp` goes by bytes.
#[inline]
pub fn shared_prefix(left: &[u8], right: &[u8]) -> usize {
    let length = left.len().min(right.len());
    let (left_words, right_words) = (left[..length].as_chunks::<8>().0, right[..length].as_chunks::<8>().0);
    let mut at = 0;
    for (left, right) in left_words.iter().zip(right_words) {
        let difference = u64::from_le_bytes(*left) ^ u64::from_le_bytes(*right);
        if difference != 0 {
            return at + difference.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    while at < length && left[at] == right[at] {
        at += 1;
    }
    at
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compares_utf16_code_units() {
        let names =
            ["Server_10", "Server_2", "Server_h10_8098", "Server_h1_8098", "Z", "_", "a", "ab", "é", "😀", "～"];
        for (left, right) in names.iter().flat_map(|left| names.iter().map(move |right| (left, right))) {
            assert_eq!(compare(left, right), left.encode_utf16().cmp(right.encode_utf16()), "{left} {right}");
        }
        assert!(names.is_sorted_by(|left, right| compare(left, right).is_lt()));
    }
}
