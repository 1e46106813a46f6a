//! Views of a model and its documents.

mod duplicates;
mod ranking;
mod relevance;
mod search;
mod token_topics;
mod topic_map;
mod topics;
mod vocabulary;
mod word_matching;

pub use ranking::{DocumentRanker, FindOptions, Found, Hit, Order};
pub use relevance::Relevance;
pub use search::{SearchQuery, find_word_ids};
pub use token_topics::{TokenTopic, assign_token_topic, assign_token_topics};
pub use topic_map::{MapPoint, compute_topic_map};
pub use topics::{
    LanguageShare, ModelSummary, TopicDescription, TopicOptions, TopicWord, describe_topics,
    summarize,
};
pub use vocabulary::{RareWord, find_rarest_words, transpose_word_topics};
