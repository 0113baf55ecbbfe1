//! Which operators a finding, or a click, points at.

use crate::Options;

const KEY: &str = "plan.operators";

/// The tree that positions refer to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Picture {
    Plan,
    Run,
}

/// Positions of operators, ascending.
#[derive(Clone, Debug, Default)]
pub struct Marks(Vec<usize>);

impl Marks {
    /// The change of options that highlights `operators`.
    pub fn action(picture: Picture, operators: &[usize]) -> Options {
        let positions = operators.iter().map(usize::to_string);
        Options::new().with_list(KEY, std::iter::once(picture.key().to_owned()).chain(positions))
    }

    pub fn read(options: &Options, picture: Picture) -> Marks {
        let mut words = options.list(KEY);
        let is_meant = words.next() == Some(picture.key());
        let mut positions: Vec<usize> = words.filter(|_| is_meant).filter_map(|word| word.parse().ok()).collect();
        positions.sort_unstable();
        Marks(positions)
    }

    pub fn has(&self, operator: usize) -> bool {
        self.0.binary_search(&operator).is_ok()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Picture {
    fn key(self) -> &'static str {
        ["plan", "run"][self as usize]
    }
}
