use super::Guide;

pub const GUIDE: Guide = Guide {
    question: "Who serves what, and may I take this server down?",
    inputs: "A table's ideal state and external view.",
    commands: &[],
    samples: &[],
};
