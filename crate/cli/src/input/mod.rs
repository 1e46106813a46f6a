//! From flags and files to options, models and documents.

mod alignment;
mod column_sampler;
mod columns;
mod document;
mod encoder;
mod flags;
mod library_formats;
mod model;
mod options;
mod row_stream;
mod source;
mod text_file;
mod variables;

pub use document::{Document, push_documents};
pub use encoder::{
    DocumentEncoder, EncoderFlags, create_sample, parse_sample_size, push_with_embeddings,
};
pub use flags::InputFlags;
pub use model::{find_topic_column, list_prevalence_variables, load_model};
pub use options::TrainingInput;
pub use source::Source;
pub use variables::read_with_variables;
