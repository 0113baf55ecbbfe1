use super::Guide;

pub const GUIDE: Guide =
    Guide { question: "Which partition is stuck or starved?", inputs: "Consumer lag.", commands: &[], samples: &[] };
