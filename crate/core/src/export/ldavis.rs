//! The JSON that LDAvis and pyLDAvis draw, for one language.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};

use super::topic_columns::index_columns_by_id;
use crate::corpus::WordId;
use crate::math::Matrix;
use crate::model::{Model, find_top_words};
use crate::query::{MapPoint, Relevance, compute_topic_map};
use crate::runtime::{OutOfMemory, ensure_available, parallel, try_filled, try_with_capacity};

/// How many bars LDAvis shows: its `R`.
const BAR_COUNT: usize = 30;
/// The steps of its relevance slider.
const LAMBDA_STEP_COUNT: u32 = 100;
/// An allowance for one entry in each of the growing lists of `TermInfo`.
const BYTES_PER_TERM_INFO: usize = 160;

#[derive(Default, Serialize)]
#[serde(rename_all = "PascalCase")]
struct TermInfo<'a> {
    term: Vec<&'a str>,
    freq: Vec<f32>,
    total: Vec<f32>,
    category: Vec<String>,
    #[serde(rename = "logprob")]
    log_probability: Vec<f32>,
    #[serde(rename = "loglift")]
    log_lift: Vec<f32>,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct TokenTable<'a> {
    term: Vec<&'a str>,
    topic: Vec<u32>,
    freq: Vec<f32>,
}

#[derive(Serialize)]
struct File<'a> {
    #[serde(rename = "mdsDat")]
    map: Value,
    tinfo: TermInfo<'a>,
    #[serde(rename = "token.table")]
    token_table: TokenTable<'a>,
    #[serde(rename = "R")]
    bars: usize,
    #[serde(rename = "lambda.step")]
    step: f64,
    #[serde(rename = "plot.opts")]
    axes: Value,
    #[serde(rename = "topic.order")]
    order: Vec<usize>,
}

/// Topics keep their own numbers; they are not sorted by size.
pub fn write(out: impl Write, model: &Model, language: usize) -> io::Result<()> {
    let file = build_file(model, language).map_err(io::Error::other)?;
    Ok(serde_json::to_writer(ScriptEscaper(out), &file)?)
}

/// pyLDAvis pastes the JSON into a script element, which a word must not be able to close.
struct ScriptEscaper<W>(W);

impl<W: Write> Write for ScriptEscaper<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match memchr::memchr(b'<', bytes) {
            Some(0) => self.0.write_all(b"\\u003c").map(|()| 1),
            index => self.0.write(&bytes[..index.unwrap_or(bytes.len())]),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

fn build_file(model: &Model, language: usize) -> Result<File<'_>, OutOfMemory> {
    let map = build_map(model, language)?;
    // The word probabilities, and each topic's top words at every step of the slider.
    let topic_bytes = (LAMBDA_STEP_COUNT as usize + 1) * BAR_COUNT * 24;
    ensure_available(model.vocabulary.words().len() * 32 + model.topics.len() * topic_bytes)?;
    let terms = Terms::new(model, language);
    let (salient, relevant) = (terms.find_salient_terms()?, terms.find_relevant_terms());
    Ok(File {
        map,
        tinfo: terms.build_term_info(&salient, &relevant)?,
        token_table: terms.build_token_table(salient.iter().chain(relevant.iter().flatten()))?,
        bars: salient.len(),
        step: 1.0 / f64::from(LAMBDA_STEP_COUNT),
        axes: json!({ "xlab": "PC1", "ylab": "PC2" }),
        order: (1..=index_columns_by_id(model).len()).collect(),
    })
}

/// A topic that was merged away keeps its position, as a circle without area or number.
fn build_map(model: &Model, language: usize) -> Result<Value, OutOfMemory> {
    let points = compute_topic_map(model, language..language + 1)?;
    let positions: Vec<_> =
        index_columns_by_id(model).iter().map(|index| index.map(|index| &points[index])).collect();
    let column = |value: &dyn Fn(&MapPoint) -> Value, gap: Value| {
        positions.iter().map(|point| point.map_or_else(|| gap.clone(), value)).collect::<Value>()
    };
    Ok(json!({
        "x": column(&|point| point.x.into(), 0.into()),
        "y": column(&|point| point.y.into(), 0.into()),
        "topics": column(&|point| (point.id + 1).into(), "".into()),
        "cluster": column(&|_| 1.into(), 1.into()),
        "Freq": column(&|point| (100.0 * point.share).into(), 0.into()),
    }))
}

struct Terms<'a> {
    model: &'a Model,
    language: usize,
    relevance: Relevance<'a>,
    tokens: f32,
}

impl<'a> Terms<'a> {
    fn new(model: &'a Model, language: usize) -> Self {
        let tokens = model.topics.iter().map(|topic| topic.tokens[language]).sum::<f64>() as f32;
        Self { model, language, relevance: Relevance::new(model, language), tokens }
    }

    fn get_probability(&self, word: WordId, column: usize) -> f32 {
        self.model.word_topics.row(word.index())[column].max(f32::MIN_POSITIVE)
    }

    fn estimate_count(&self, word: WordId, column: usize) -> f32 {
        self.get_probability(word, column) * self.model.topics[column].tokens[self.language] as f32
    }

    fn estimate_total_count(&self, word: WordId) -> f32 {
        self.relevance.overall_probability(word) * self.tokens
    }

    /// Saliency (Chuang et al. 2012) is p(word) times how much the word says about its topic.
    fn find_salient_terms(&self) -> Result<Vec<WordId>, OutOfMemory> {
        let words = self.model.word_range(self.language);
        let shares = self.model.compute_topic_shares(self.language..self.language + 1);
        let mut saliency = Matrix::zeros(words.end, 1)?;
        for word in words.clone() {
            let row = self.model.word_topics.row(word);
            let sum: f32 = row.iter().sum();
            let terms = row.iter().zip(&shares).filter(|(p, share)| **p > 0.0 && **share > 0.0);
            let information: f32 =
                terms.map(|(p, &share)| p / sum * (p / sum / share as f32).ln()).sum();
            // With one topic every word says nothing, and the commonest should come first.
            saliency.row_mut(word)[0] =
                self.relevance.overall_probability(WordId(word as u32)) * (information + 1e-6);
        }
        Ok(find_top_words(&saliency, words, BAR_COUNT).remove(0))
    }

    /// For each topic, the words that get a bar at any step of the slider.
    fn find_relevant_terms(&self) -> Vec<Vec<WordId>> {
        let at_step = |step: usize| {
            self.relevance.find_top_words(1.0 - step as f32 / LAMBDA_STEP_COUNT as f32, BAR_COUNT)
        };
        let steps = parallel::map(0..LAMBDA_STEP_COUNT as usize + 1, at_step);
        let of_topic = |column: usize| {
            let mut words = Vec::new();
            for &word in steps.iter().flat_map(|step| &step[column]) {
                if !words.contains(&word) {
                    words.push(word);
                }
            }
            words
        };
        (0..self.model.topics.len()).map(of_topic).collect()
    }

    fn build_term_info(
        &self,
        salient: &[WordId],
        relevant: &[Vec<WordId>],
    ) -> Result<TermInfo<'a>, OutOfMemory> {
        let length = salient.len() + relevant.iter().map(Vec::len).sum::<usize>();
        ensure_available(length * BYTES_PER_TERM_INFO)?;
        let mut info = TermInfo::default();
        let mut add = |word: WordId, category: &str, count, log_probability, log_lift| {
            info.term.push(&self.model.vocabulary.words()[word.index()]);
            info.freq.push(count);
            info.total.push(self.estimate_total_count(word));
            info.category.push(category.to_owned());
            info.log_probability.push(log_probability);
            info.log_lift.push(log_lift);
        };
        for (index, &word) in salient.iter().enumerate() {
            let rank = (salient.len() - index) as f32;
            add(word, "Default", self.estimate_total_count(word), rank, rank);
        }
        for (column, (words, topic)) in relevant.iter().zip(&self.model.topics).enumerate() {
            let category = format!("Topic{}", topic.number());
            for &word in words {
                let probability = self.get_probability(word, column);
                let lift = probability / self.relevance.overall_probability(word);
                add(
                    word,
                    &category,
                    self.estimate_count(word, column),
                    probability.ln(),
                    lift.ln(),
                );
            }
        }
        Ok(info)
    }

    /// How each word with a bar is split between the topics that give it half a token or more.
    fn build_token_table<'w>(
        &self,
        words: impl Iterator<Item = &'w WordId>,
    ) -> Result<TokenTable<'a>, OutOfMemory> {
        let mut is_seen = try_filled(false, self.model.vocabulary.words().len())?;
        let mut distinct: Vec<WordId> = try_with_capacity(is_seen.len())?;
        distinct.extend(words.filter(|word| !std::mem::replace(&mut is_seen[word.index()], true)));
        let entries = distinct
            .iter()
            .flat_map(|&word| (0..self.model.topics.len()).map(move |column| (word, column)))
            .filter(|&(word, column)| self.estimate_count(word, column) >= 0.5);
        let length = entries.clone().count();
        let mut table = TokenTable {
            term: try_with_capacity(length)?,
            topic: try_with_capacity(length)?,
            freq: try_with_capacity(length)?,
        };
        for (word, column) in entries {
            table.term.push(&self.model.vocabulary.words()[word.index()][..]);
            table.topic.push(self.model.topics[column].number());
            table.freq.push(self.estimate_count(word, column) / self.estimate_total_count(word));
        }
        Ok(table)
    }
}
