use super::Guide;

pub const GUIDE: Guide = Guide {
    question: "Is this tier balanced, and what will balancing do?",
    inputs: "Druid's segment placement.",
    commands: &[],
    samples: &[],
};
