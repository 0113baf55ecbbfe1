//! Shortening names by leaving out a stretch of them.

use foldhash::HashSet;

/// `name` in at most `most` characters, of which `head` come before the gap.
pub fn elide(name: &str, most: usize, head: usize) -> String {
    let length = name.chars().count();
    if length <= most {
        return name.to_owned();
    }
    let tail = most.saturating_sub(head + 1);
    name.chars().take(head).chain(['…']).chain(name.chars().skip(length - tail)).collect()
}

/// The usual `head`, since servers and segments differ at either end.
pub fn middle(most: usize) -> usize {
    most.saturating_sub(1) / 2
}

/// The `head` nearest the middle that keeps most of `names` apart.
pub fn telling_head(names: &[&str], most: usize) -> usize {
    let middle = middle(most);
    if names.iter().all(|name| name.len() <= most) {
        return middle;
    }
    let mut best = (0, middle);
    for head in
        (0..=middle + 1).flat_map(|away| [middle.saturating_sub(away), middle + away]).filter(|head| *head < most)
    {
        let distinct = names.iter().map(|name| elide(name, most, head)).collect::<HashSet<_>>().len();
        if distinct == names.len() {
            return head;
        } else if distinct > best.0 {
            best = (distinct, head);
        }
    }
    best.1
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shortened(names: &[&str], most: usize) -> Vec<String> {
        names.iter().map(|name| elide(name, most, telling_head(names, most))).collect()
    }

    #[test]
    fn the_gap_moves_off_what_tells_names_apart() {
        assert_eq!(shortened(&["abcdefgh1", "abcdefgh2", "ab"], 5), ["ab…h1", "ab…h2", "ab"]);
        assert_eq!(shortened(&["srv-1.example.org", "srv-2.example.org"], 7), ["srv-1…g", "srv-2…g"]);
        assert_eq!(shortened(&["quotes 21:00", "quotes 22:00"], 6), ["q…1:00", "q…2:00"]);
        assert_eq!(shortened(&["aaaa1aaaa", "aaaa2aaaa"], 3), ["a…a", "a…a"]);
    }
}
