//! Codes for documents, and learning from a user's corrections of them.

mod adjustment;
mod codes;
mod features;
mod learning;
mod neighbourhood;
mod regression;
mod review_queue;
mod sampling;
mod typicality;

pub use adjustment::{adjust_counts, apply_corrections, remove_corrections};
pub use codes::{CodeStatus, CodedRow, code_analysis, code_new_documents};
pub use features::{Features, count_dense_features, order_documents};
pub use learning::learn_corrections;
pub use neighbourhood::find_topic_members;
pub use regression::{Example, fit_softmax_regression};
pub use review_queue::select_review_queue;
pub use sampling::{compute_wilson_interval, draw_sample};
pub use typicality::calibrate_typicality;
