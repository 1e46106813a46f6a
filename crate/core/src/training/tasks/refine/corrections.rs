//! Keeps the list of corrections through a refinement.

use crate::model::{Correction, Model};
use crate::training::error::TrainError;
use crate::training::options::DocumentAssignment;

/// Fails unless `document` is one of `document_count` rows.
pub fn check_document(
    name: &'static str,
    document: u32,
    document_count: usize,
) -> Result<usize, TrainError> {
    if document as usize >= document_count {
        let expected = format!("rows from 0 to {}", document_count - 1);
        return Err(TrainError::InvalidOption { name, expected, given: document.to_string() });
    }
    Ok(document as usize)
}

pub fn check_assignments(
    assignments: &[DocumentAssignment],
    model: &Model,
    document_count: usize,
) -> Result<(), TrainError> {
    for DocumentAssignment { document, topic } in assignments {
        check_document("assign", *document, document_count)?;
        if let Some(&id) = topic.iter().flatten().find(|&&id| model.find_topic_column(id).is_err())
        {
            return Err(TrainError::UnknownTopic { option: "assign", id });
        }
    }
    Ok(())
}

/// Replaces the correction of `document`. `None` withdraws it.
pub fn set_correction(
    corrections: &mut Vec<Correction>,
    document: usize,
    topics: Option<Vec<u32>>,
) {
    let found = corrections.binary_search_by_key(&document, |entry| entry.document);
    match (found, topics) {
        (Ok(index), Some(topics)) => corrections[index].topics = topics,
        (Ok(index), None) => drop(corrections.remove(index)),
        (Err(index), Some(topics)) => corrections.insert(index, Correction { document, topics }),
        (Err(_), None) => {}
    }
}

/// Replaces each topic id by `find_successor(document, id)`, and removes the duplicates.
pub fn remap_corrections(
    corrections: &mut [Correction],
    find_successor: &mut dyn FnMut(usize, u32) -> u32,
) {
    for Correction { document, topics } in corrections {
        for id in std::mem::take(topics).into_iter().map(|id| find_successor(*document, id)) {
            if !topics.contains(&id) {
                topics.push(id);
            }
        }
    }
}
