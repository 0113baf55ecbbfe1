use serde::Serialize;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Comparison {}
