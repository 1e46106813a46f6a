//! The interface that all errors of this crate share.

/// An error whose message gives the cause and the remedy, and whose code programs can test.
pub trait ErrorCode: std::error::Error {
    /// A stable name in kebab case, such as `invalid-option`.
    fn code(&self) -> &'static str;
}
