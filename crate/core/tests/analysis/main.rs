//! What is done with a trained model. The models here are built by hand, so the answers are known.

mod diagnostics;
mod documents;
mod effects;
mod exports;
mod model_file;
mod models;
mod peers;
mod redaction;
mod topics;
mod versions;
