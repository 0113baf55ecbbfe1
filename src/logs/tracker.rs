//! A search of the project's issues for a message, without the names in it.

use super::{Kind, Model, template};
use crate::catalogue::Origin;
use crate::diagnosis::{Snippet, TRACKERS, url_part};
use crate::formats::redact::vocabulary::is_term;

const MOST_WORDS: usize = 8;

pub fn searches(model: &Model, kind: &Kind) -> Vec<Snippet> {
    let (terms, system) = (terms(kind), model.system_of(kind));
    let projects = [(Origin::Pinot, "Pinot"), (Origin::Druid, "Druid")].into_iter();
    let projects = projects.filter(|(own, _)| !terms.is_empty() && [*own, Origin::Any].contains(&system));
    let search = |(_, name): (Origin, &str)| Snippet {
        label: format!("Search {name}'s issues, without your names"),
        text: format!("{TRACKERS}{}/issues?q={}", name.to_ascii_lowercase(), url_part(&terms)),
    };
    projects.map(search).collect()
}

/// The catalogue's own phrase, or the root cause's class and the words of the systems' vocabulary.
fn terms(kind: &Kind) -> String {
    let root = kind.chain.last();
    if kind.failure.is_some_and(|failure| !failure.vague || root.is_none()) {
        return kind.phrase.clone();
    }
    let class = root.filter(|root| crate::trace::is_public(&root.class));
    let message = root.map_or(kind.template.clone(), |root| template::of(&root.message));
    let is_name =
        |word: &str| super::named::SORTS.iter().any(|(sort, ..)| kind.named.of(*sort).iter().any(|name| name == word));
    let words = message.split([' ', ':', ',']).map(|word| word.trim_end_matches('.'));
    let words =
        words.filter(|word| word.bytes().all(|byte| byte.is_ascii_alphabetic()) && is_term(word) && !is_name(word));
    // The class that threw tells more than a `NullPointerException` does.
    let thrower = kind.own_frame.as_ref().and_then(|frame| frame.split_once('(')?.1.split_once(".java"));
    let terms = class
        .map(|root| root.simple_class())
        .into_iter()
        .chain(thrower.map(|(file, _)| file).filter(|file| is_term(file)));
    terms.chain(words.take(MOST_WORDS)).collect::<Vec<_>>().join(" ")
}
