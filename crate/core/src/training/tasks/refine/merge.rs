//! Merges topics by summing them, which leaves every other topic and every other share unchanged.

use crate::model::{Model, Topic};
use crate::runtime::OutOfMemory;

const LABEL_SEPARATOR: &str = " / ";

pub struct Merges {
    /// For each topic afterwards, its old columns. The first gives it its id.
    pub groups: Vec<Vec<usize>>,
    /// For each old column, its index in `groups`.
    pub new_columns: Vec<usize>,
}

impl Merges {
    /// Lists in `requested` that share a column become one group.
    pub fn new(topic_count: usize, requested: &[Vec<usize>]) -> Self {
        let mut groups: Vec<Vec<usize>> = (0..topic_count).map(|column| vec![column]).collect();
        let mut heads: Vec<usize> = (0..topic_count).collect();
        for columns in requested {
            for &column in columns.iter().skip(1) {
                let (members, head) =
                    (std::mem::take(&mut groups[heads[column]]), heads[columns[0]]);
                members.iter().for_each(|&member| heads[member] = head);
                groups[head].extend(members);
            }
        }
        groups.retain(|group| !group.is_empty());
        let new_columns =
            heads.iter().map(|&head| groups.partition_point(|group| group[0] < head)).collect();
        Self { groups, new_columns }
    }

    /// Returns, indexed by the id of each topic of `model`, the id that it has after merging.
    pub fn map_ids(&self, model: &Model) -> Vec<u32> {
        let mut ids = Vec::new();
        for (topic, &column) in model.topics.iter().zip(&self.new_columns) {
            ids.resize(ids.len().max(topic.id as usize + 1), 0);
            ids[topic.id as usize] = model.topics[self.groups[column][0]].id;
        }
        ids
    }

    pub fn is_empty(&self) -> bool {
        self.groups.len() == self.new_columns.len()
    }
}

pub fn merge_topics(model: &Model, merges: &Merges) -> Result<Model, OutOfMemory> {
    if merges.is_empty() {
        return model.try_clone();
    }
    let (mut metadata, mut components) = (model.to_metadata(), model.to_components()?);
    metadata.topics = merges.groups.iter().map(|group| merge_group(&model.topics, group)).collect();
    for category in &mut metadata.training.seed_categories {
        if let Some(column) = category.topic_id.and_then(|id| model.find_topic_column(id).ok()) {
            let group = &merges.groups[merges.new_columns[column]];
            category.topic_id = Some(model.topics[group[0]].id);
            category.is_confined =
                group.iter().all(|&column| model.training.is_confined(&model.topics[column]));
        }
    }
    components.topic_columns.iter_mut().for_each(|column| *column = merges.new_columns[*column]);
    Model::from_components(metadata, components)
}

fn merge_group(topics: &[Topic], columns: &[usize]) -> Topic {
    let mut merged = topics[columns[0]].clone();
    let mut labels = Vec::from_iter(merged.label.take());
    for topic in columns[1..].iter().map(|&column| &topics[column]) {
        labels.extend(topic.label.clone().filter(|label| !labels.contains(label)));
        merged.tokens.iter_mut().zip(&topic.tokens).for_each(|(sum, count)| *sum += count);
        merged.add_seeds(&topic.seeds);
        merged.theme = merged.theme.take().or_else(|| topic.theme.clone());
    }
    Topic { label: (!labels.is_empty()).then(|| labels.join(LABEL_SEPARATOR)), ..merged }
}
