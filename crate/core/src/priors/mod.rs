//! The Dirichlet priors α and η, and their estimators.

mod alpha_writer;
mod bounds;
mod document_prior;
mod draw_sample;
mod embedding_prior;
mod embedding_space;
mod factor_scores;
pub(crate) mod fixed_point;
mod k_means;
mod loadings;
mod neighbour_graph;
pub(crate) mod newton;
mod prevalence_design;
mod prior_pair;
mod regression;
mod structure;
mod structure_update;
mod word_prior;

pub use alpha_writer::{AlphaWriter, compute_alpha_table};
pub use bounds::{PRIOR_RANGE, clamp_learned_prior};
pub use document_prior::{AlphaRows, DocumentPrior, PriorLearning};
pub use embedding_prior::{EmbeddingCentring, EmbeddingPrior, SHARPNESS};
pub use embedding_space::EmbeddingSpace;
pub use factor_scores::MAX_FACTORS;
pub use prevalence_design::{PrevalenceDesign, PrevalenceSummary, UnknownLevels};
pub use prior_pair::Priors;
pub use structure::PriorStructure;
pub use structure_update::{estimate_update_bytes, update_structure};
pub use word_prior::{WordPrior, WordPriorBoost, compute_excess_count};
