//! The topics that most restarts found.

use std::rc::Rc;

use crate::math::{Matrix, floats_mut};
use crate::model::TopicParameters;
use crate::model::topic_matching::{Match, match_columns};
use crate::priors::{DocumentPrior, Priors};
use crate::runtime::OutOfMemory;
use crate::runtime::cooperative::end_step;

/// Matched topics with a lower cosine are different topics.
const MIN_SAME_TOPIC_COSINE: f32 = 0.5;

/// A topic of one restart.
#[derive(Clone, Copy)]
struct Member {
    restart: usize,
    topic: usize,
}

struct Restarts<'a> {
    topics: &'a [Rc<TopicParameters>],
    /// For each restart and each other restart, each topic's match.
    matches: Vec<Vec<Vec<Match>>>,
}

/// Groups the topics of all restarts, and averages each group. A seeded topic is the same topic in
/// every restart, and keeps its column.
pub async fn compute_consensus(
    topics: &[Rc<TopicParameters>],
) -> Result<TopicParameters, OutOfMemory> {
    let identity: Vec<_> =
        (0..topics[0].topic_count()).map(|topic| Match { topic, similarity: 1.0 }).collect();
    let mut matches = vec![vec![identity; topics.len()]; topics.len()];
    for (left, right) in
        (0..topics.len()).flat_map(|left| (0..left).map(move |right| (left, right)))
    {
        end_step().await;
        let forward = match_columns(&topics[left].word_topics, &topics[right].word_topics)?;
        for (topic, found) in forward.iter().enumerate() {
            matches[right][left][found.topic] = Match { topic, ..*found };
        }
        matches[left][right] = forward;
    }
    let restarts = Restarts { topics, matches };
    restarts.average_groups(&restarts.group_topics())
}

impl Restarts<'_> {
    /// Forms the groups greedily, the best supported first.
    fn group_topics(&self) -> Vec<Vec<Member>> {
        let restarts = Vec::from_iter(0..self.topics.len());
        let topic_count = self.topics[0].topic_count();
        let is_seeded: Vec<bool> =
            (0..topic_count).map(|topic| self.topics[0].priors.word.is_seeded(topic)).collect();
        let mut groups: Vec<Vec<Member>> = (0..topic_count)
            .map(|topic| restarts.iter().map(|&restart| Member { restart, topic }).collect())
            .collect();
        let mut is_free: Vec<Vec<bool>> =
            vec![is_seeded.iter().map(|is_seeded| !is_seeded).collect(); self.topics.len()];
        for column in (0..topic_count).filter(|&column| !is_seeded[column]) {
            let list_similar = |centre: Member| {
                let matches = restarts.iter().map(move |&restart| {
                    (restart, self.matches[centre.restart][restart][centre.topic])
                });
                matches.filter(|(restart, found)| {
                    found.similarity >= MIN_SAME_TOPIC_COSINE && is_free[*restart][found.topic]
                })
            };
            let compute_support =
                |member| list_similar(member).map(|(_, found)| found.similarity).sum::<f32>();
            let (_, centre) = restarts
                .iter()
                .flat_map(|&restart| (0..topic_count).map(move |topic| Member { restart, topic }))
                .filter(|member| is_free[member.restart][member.topic])
                .map(|member| (compute_support(member), member))
                .max_by(|left, right| left.0.total_cmp(&right.0))
                .expect("a group takes at most one topic of a restart");
            let group: Vec<_> = list_similar(centre)
                .map(|(restart, found)| Member { restart, topic: found.topic })
                .collect();
            group.iter().for_each(|member| is_free[member.restart][member.topic] = false);
            groups[column] = group;
        }
        groups
    }

    fn average_groups(&self, groups: &[Vec<Member>]) -> Result<TopicParameters, OutOfMemory> {
        fn compute_mean(group: &[Member], get_value: impl Fn(Member) -> f32) -> f32 {
            group.iter().map(|&member| get_value(member)).sum::<f32>() / group.len() as f32
        }
        let restarts: Vec<&TopicParameters> = self.topics.iter().map(Rc::as_ref).collect();
        let mut word_topics = Matrix::zeros(restarts[0].word_topics.rows(), groups.len())?;
        word_topics.update_rows(|word, row| {
            for (cell, group) in floats_mut(row).iter_mut().zip(groups) {
                *cell = compute_mean(group, |member| {
                    restarts[member.restart].word_topics.row(word)[member.topic]
                });
            }
        });
        let average_language = |language: usize| {
            let get_count = |member: Member| {
                restarts[member.restart].token_counts[language][member.topic] as f32
            };
            groups.iter().map(|group| compute_mean(group, get_count).into()).collect()
        };
        let token_counts = (0..restarts[0].token_counts.len()).map(average_language).collect();
        let get_prior = |member: &Member| (&restarts[member.restart].priors.document, member.topic);
        let prior_groups: Vec<Vec<_>> =
            groups.iter().map(|group| group.iter().map(get_prior).collect()).collect();
        let priors = Priors {
            document: DocumentPrior::average(&prior_groups)?,
            word: restarts[0].priors.word.clone(),
        };
        Ok(TopicParameters { word_topics, token_counts, priors })
    }
}
