//! The tables, segments, servers and tasks that entries name.

use super::template::name_at;
use crate::balance::segment_id;
use crate::catalogue::Match;
use crate::names::segment::StreamName;
use crate::names::without_type;
use crate::trace;

const MOST_OF_A_SORT: usize = 32;
const LONGEST_NAME: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Table,
    Segment,
    Server,
    Task,
}

/// Each sort with its hole in the catalogue, and what else a message calls it before a name.
pub const SORTS: [(Sort, &str, &[&str]); 4] = [
    (Sort::Table, "table", &["table", "tableName", "resource", "dataSource", "datasource"]),
    (Sort::Segment, "segment", &["segment", "Segment", "segmentName", "partition"]),
    (Sort::Server, "server", &["server", "Server", "instance", "worker", "host"]),
    (Sort::Task, "task", &["task", "Task", "taskId"]),
];

const TASK_PREFIXES: [&str; 6] =
    ["index_", "compact_", "partial_", "single_phase_sub_task_", "coordinator-issued_", "Task_"];

#[derive(Clone, Debug, Default)]
pub struct Named([Vec<String>; 4]);

impl Named {
    pub fn of(&self, sort: Sort) -> &[String] {
        &self.0[sort as usize]
    }

    pub fn see_holes(&mut self, found: &Match) {
        for (sort, hole, _) in SORTS {
            self.add(sort, found.value(hole).filter(|name| !name.contains(' ')).unwrap_or_default());
        }
    }

    pub fn see(&mut self, text: &str) {
        for line in text.lines().filter(|line| !trace::is_frame(line)).take(24) {
            let (mut rest, mut before) = (&line[..line.floor_char_boundary(2000)], "");
            while let Some(start) = rest.find(|letter: char| letter.is_alphanumeric() || "$/".contains(letter)) {
                let word = name_at(&rest[start..]);
                let is_introduced = matches!(&rest[..start], ": " | "[" | " [" | "=");
                let by_word = SORTS.iter().find(|(.., words)| is_introduced && words.contains(&before));
                self.see_word(word, by_word.map(|(sort, ..)| *sort));
                (before, rest) = (word, &rest[start + word.len()..]);
            }
        }
    }

    fn see_word(&mut self, word: &str, introduced: Option<Sort>) {
        // A consumer's logger is named for its segment.
        let word = word.split_once("DataManager_").map_or(word, |(_, segment)| segment);
        if let Some((_, file)) = word.rsplit_once('/') {
            return self.add(Sort::Segment, file.strip_suffix(".tar.gz").unwrap_or_default());
        }
        if let Some(name) = StreamName::parse(word).filter(|_| !word.contains(['.', ':'])) {
            self.add(Sort::Table, name.table);
            self.add(Sort::Segment, word);
        } else if TASK_PREFIXES.iter().any(|prefix| word.starts_with(prefix)) && word.matches('_').count() > 2 {
            self.add(Sort::Task, word);
        } else if let Some((datasource, _)) = segment_id::parse(word) {
            self.add(Sort::Table, datasource);
            // A size may follow.
            self.add(
                Sort::Segment,
                word.rsplit_once(':').filter(|(_, size)| size.parse::<u64>().is_ok()).map_or(word, |(id, _)| id),
            );
        } else if ["Server_", "Broker_", "Controller_", "Minion_"].iter().any(|role| word.starts_with(role)) {
            self.add(Sort::Server, word);
        } else if without_type(word) != word {
            self.add(Sort::Table, without_type(word));
        } else if let Some(sort) = introduced.filter(|sort| {
            *sort == Sort::Table
                || word.contains(|letter: char| !letter.is_alphabetic()) && word.parse::<i64>().is_err()
        }) {
            self.add(sort, word.trim_end_matches('@'));
        }
    }

    pub fn add(&mut self, sort: Sort, name: &str) {
        let name = if sort == Sort::Table { without_type(name) } else { name };
        let known = &mut self.0[sort as usize];
        let is_name = name.contains(char::is_alphanumeric) && name != "null" && name.len() <= LONGEST_NAME;
        if is_name && known.len() < MOST_OF_A_SORT && known.iter().all(|other| other != name) {
            known.push(name.to_owned());
        }
    }
}
