//! SIMD kernels, special functions and random numbers.

mod column_sums;
mod cross_products;
mod kernels;
mod matrix;
mod random;
mod special;
mod top_k;

pub use column_sums::ColumnSums;
pub use cross_products::compute_cross_products;
pub(crate) use kernels::for_each_vector;
pub use kernels::{
    LANES, add_scaled, dot, floats, floats_mut, interpolate, lane_sum, multiply_rows, normalize,
    padded, scale, sum,
};
pub use matrix::Matrix;
pub use random::{draw_index, random_stream};
pub use special::{digamma, digamma_and_entropy, exp_rescaled};
pub use top_k::{TopK, compute_median};
