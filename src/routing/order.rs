//! The orders in which a broker, being written in Java, meets names.

use std::cmp::Ordering;

use super::lists::Names;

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

/// Java's `String.hashCode`.
pub fn hash(text: &str) -> u32 {
    let step = |hash: u32, unit: u16| hash.wrapping_mul(31).wrapping_add(u32::from(unit));
    if text.is_ascii() { text.bytes().map(u16::from).fold(0, step) } else { text.encode_utf16().fold(0, step) }
}

/// The buckets of the set in which a broker keeps the segments of an ideal state that lists `listed`.
pub fn buckets_for(listed: usize) -> usize {
    (if listed < 3 { listed + 1 } else { (listed * 4).div_ceil(3) }).next_power_of_two()
}

/// The buckets of a set that started empty and grew to `members`, as a pruner's does.
pub fn buckets_grown_to(members: usize) -> usize {
    (members * 4).div_ceil(3).next_power_of_two().max(16)
}

/// The order in which a Java `HashSet` gives its members back.
pub struct Walk {
    pub segments: Vec<u32>,
    /// No bucket is so full that Java turns it into a tree, whose order cannot be reproduced.
    pub is_exact: bool,
}

impl Walk {
    /// `inserted` are indexes into `names`.
    pub fn of(names: &Names, inserted: &[u32], buckets: usize) -> Walk {
        /// The most members that a bucket holds as a plain list.
        const LONGEST_CHAIN: u32 = 8;
        let bucket = |segment: &u32| {
            let hash = hash(&names[*segment as usize]);
            (hash ^ hash >> 16) & (buckets as u32 - 1)
        };
        let bucket_of: Vec<u32> = inserted.iter().map(bucket).collect();
        let mut starts = vec![0; buckets];
        bucket_of.iter().for_each(|bucket| starts[*bucket as usize] += 1);
        let is_exact = starts.iter().all(|members| *members <= LONGEST_CHAIN);
        starts.iter_mut().fold(0, |start, members| start + std::mem::replace(members, start));
        let mut segments = vec![0; inserted.len()];
        for (segment, bucket) in inserted.iter().zip(bucket_of) {
            segments[starts[bucket as usize] as usize] = *segment;
            starts[bucket as usize] += 1;
        }
        Walk { segments, is_exact }
    }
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

    #[test]
    fn walks_as_a_hash_set_does() {
        assert_eq!(hash("orders") as i32, -1_008_770_331);
        assert_eq!([0, 2, 3, 4, 6, 7].map(buckets_for), [1, 4, 4, 8, 8, 16]);
        let names: Names = ["orders_10", "orders_11", "orders_8", "orders_9"].into_iter().collect();
        assert_eq!(Walk::of(&names, &[0, 1, 2, 3], 8).segments, [1, 2, 3, 0]);
        // "Aa" and "BB" hash alike, and so does every word made of as many of them.
        let word = |bits: u32| (0..4).map(|bit| ["Aa", "BB"][(bits >> bit & 1) as usize]).collect::<String>();
        let words: Vec<String> = (0..9).map(word).collect();
        let names: Names = words.iter().map(String::as_str).collect();
        assert!(!Walk::of(&names, &Vec::from_iter(0..9), 16).is_exact);
    }
}
