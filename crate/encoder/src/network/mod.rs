//! BERT's forward pass.
//!
//! The tokens of several texts are concatenated without padding, and cut into blocks of 8. A block
//! is stored feature by feature, with one SIMD lane for each token. Lanes never mix, so a token's
//! result is the same in any lane of any block.

mod attention;
mod elementwise;
mod linear;
mod transformer;

pub use transformer::Transformer;
