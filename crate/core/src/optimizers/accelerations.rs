//! The switches between the tuned collapsed optimizer and its plain reference.

/// What the collapsed optimizer adds to sampled CVB0 so that it needs fewer passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Accelerations {
    /// Starts each topic from the passages of an anchor word, not at random.
    pub anchors: bool,
    /// Raises η in the first passes.
    pub smoothing: bool,
    /// Subtracts more than an entry's own tokens from its current topics.
    pub discounts: bool,
    /// Applies part of each pass's change to the word table again.
    pub momentum: bool,
    pub split_merge: bool,
}

impl Accelerations {
    pub const TUNED: Self =
        Self { anchors: true, smoothing: true, discounts: true, momentum: true, split_merge: true };
    /// The baseline that tests compare the tuned default with.
    pub const REFERENCE: Self = Self {
        anchors: false,
        smoothing: false,
        discounts: false,
        momentum: false,
        split_merge: false,
    };
}
