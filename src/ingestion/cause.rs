//! The root cause in a stack trace or a stretch of log.

use crate::format;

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
        let innermost = lines().filter_map(|line| line.strip_prefix("Caused by: ")).next_back();
        let line = innermost.or(lines().find(|line| remedy(line).is_some())).or(lines().next())?;
        let class_end = line.find([':', ' ']).unwrap_or(line.len());
        let is_class = line[..class_end].ends_with("Exception") || line[..class_end].ends_with("Error");
        let start = line[..class_end].rfind('.').filter(|_| is_class).map_or(0, |dot| dot + 1);
        let text = format::clip(&line[start..], 200).replace('`', "'");
        Some(Cause { text, remedy: remedy(line).or_else(|| lines().find_map(remedy)) })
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
