//! The root cause in a stack trace or a stretch of log.

use crate::format;
use crate::trace::{chain, is_cause};

/// What a failure's text contains, and what to do about it. The first match wins.
pub(crate) const KNOWN: [(&[&str], &str); 8] = [
    (
        &["No resolvable bootstrap urls", "DNS resolution failed", "UnknownHostException"],
        "Check that the stream's bootstrap name resolves from the server",
    ),
    (
        &["AuthenticationException", "AuthorizationException", "LoginException", "AccessDenied"],
        "Correct the stream's credentials or ACLs",
    ),
    (&["SSLHandshakeException", "SSL keystore", "PKIX path"], "Correct the stream's TLS certificates"),
    (&["UnknownTopicOrPartition"], "Check that the topic and its partitions exist"),
    (
        &["OffsetOutOfRange", "is no longer available"],
        "The offset has expired from the stream, so choose where to resume and backfill the gap",
    ),
    (&["OutOfMemoryError"], "Give the server more memory or lower the flush threshold"),
    (&["No space left on device"], "Free the server's disk"),
    (&["TimeoutException", "Connection refused"], "Check that the stream's brokers can be reached from the server"),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Cause {
    /// The innermost exception, without its package.
    pub text: String,
    pub remedy: Option<&'static str>,
}

impl Cause {
    pub fn of(trace: &str) -> Option<Cause> {
        let lines = || trace.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("at "));
        let line = lines().find(|line| remedy(line).is_some()).or(lines().next())?;
        let innermost = chain(if lines().any(is_cause) { trace } else { line }).pop();
        let text = innermost.map_or(line.to_owned(), |link| link.under(link.simple_class()));
        let remedy = remedy(&text).or_else(|| lines().find_map(remedy));
        Some(Cause { text: format::clip(&text, 200).replace('`', "'"), remedy })
    }
}

fn remedy(line: &str) -> Option<&'static str> {
    KNOWN.iter().find(|(signs, _)| signs.iter().any(|sign| line.contains(sign))).map(|(_, remedy)| *remedy)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_innermost_exception_is_the_cause() {
        let trace = "a.b.KafkaException: Failed\n\tat a.b.TimeoutException.x(X.java)\nCaused by: c.Wrapped: w\n\
                     Caused by: d.e.SaslAuthenticationException: bad password\n\t... 3 more";
        let cause = Cause::of(trace).unwrap();
        assert_eq!(cause.text, "SaslAuthenticationException: bad password");
        assert!(cause.remedy.unwrap().contains("credentials"));
        assert_eq!(Cause::of("java.lang.IllegalStateException: odd").unwrap().remedy, None);
        assert_eq!(Cause::of(" \n"), None);
    }
}
