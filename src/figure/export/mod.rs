//! Figures, tables and findings as files. In every one of them, pasted text stays text.

pub mod text;
