//! The `curl` commands that findings offer. Addresses, and names that no paste gives, are shell variables.

use crate::diagnosis::url_part;

/// Pasted text goes into `path` only through [`url_part`].
pub(crate) fn controller(method: &str, path: &str) -> String {
    curl(method, "$CONTROLLER", path)
}

#[cfg(feature = "routing")]
pub(crate) fn broker(method: &str, path: &str) -> String {
    curl(method, "$BROKER", path)
}

/// Druid's router, which hands a call on to the coordinator or the overlord.
#[cfg(any(feature = "balance", feature = "ingestion"))]
pub(crate) fn router(method: &str, path: &str) -> String {
    curl(method, "$ROUTER", path)
}

/// `body` is a word of the shell.
#[cfg(any(feature = "balance", feature = "ingestion"))]
pub(crate) fn router_post(path: &str, body: &str) -> String {
    format!("{} -H 'Content-Type: application/json' -d {body}", router("POST", path))
}

/// A table's name for a path. The braces let a type's suffix follow.
pub(crate) fn table(name: Option<&str>) -> String {
    name.filter(|name| !name.is_empty()).map_or("${TABLE}".to_owned(), url_part)
}

#[cfg(feature = "routing")]
pub(crate) struct UrlParts {
    pub name: String,
    pub kind: &'static str,
    /// Resets and the broker's routing take no other form.
    pub with_type: String,
}

#[cfg(feature = "routing")]
impl crate::names::TableId {
    /// Its name, its type and the two joined, each for a URL. What is unknown is a shell variable.
    pub(crate) fn url_parts(&self) -> UrlParts {
        let (name, kind) = (table(self.name.as_deref()), self.kind.map_or("$TYPE", |kind| kind.key()));
        UrlParts { with_type: format!("{name}_{kind}"), name, kind }
    }
}

fn curl(method: &str, address: &str, path: &str) -> String {
    let flag = if method == "GET" { String::new() } else { format!("-X {method} ") };
    format!("curl -s {flag}\"{address}{path}\"")
}
