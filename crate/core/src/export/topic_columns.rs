//! Topic positions in formats that have no topic ids.

use crate::model::Model;

/// For each topic id up to the highest, the topic's column, or `None` if it was merged away.
///
/// LDAvis and MALLET identify a topic by its position, so their files keep the gaps.
pub(super) fn index_columns_by_id(model: &Model) -> Vec<Option<usize>> {
    let positions = model.topics.iter().map(|topic| topic.id as usize + 1).max().unwrap_or(0);
    let mut columns = vec![None; positions];
    for (column, topic) in model.topics.iter().enumerate() {
        columns[topic.id as usize] = Some(column);
    }
    columns
}
