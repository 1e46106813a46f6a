//! Effects as a table for a paper, in percentage points.

use super::paper_table::{PaperTable, create_run};
use crate::corpus::ExcludedWords;
use crate::effects::{Effect, EffectOptions, Effects};
use crate::model::{Model, QueryError};
use crate::query::{TopicOptions, describe_topics};
use crate::runtime::ensure_available_for;
use crate::variables::{ColumnPart, DesignColumn};

pub const TITLE: &str = "Effects on topics, from Polytopic.";
const MIN_PRINTED_P_VALUE: f64 = 0.001;
/// A row's cells, and the copies of them in a file's markup.
const BYTES_PER_ROW: usize = 6000;

/// Returns a row for each term, for each topic in `columns`. The intercept and a spline's basis
/// functions mean nothing alone, so they are left out, unless there is no other term.
pub fn create_effect_table(
    model: &Model,
    columns: &[usize],
    (effects, options): (&Effects, &EffectOptions),
    excluded: &ExcludedWords,
) -> Result<PaperTable, QueryError> {
    ensure_available_for(&[(columns.len().saturating_mul(effects.terms.len()), BYTES_PER_ROW)])?;
    let is_readable = |term: &DesignColumn| {
        !term.parts.is_empty() && term.parts.iter().all(|part| part.knot.is_none())
    };
    let has_readable_term = effects.terms.iter().any(is_readable);
    let confidence = options.sample.confidence;
    let percent = (confidence * 100.0) as f32;
    let header = ["Topic", "Term", "Estimate", &format!("{percent}% interval"), "p", "Adjusted p"];
    let mut rows = vec![Vec::from(header.map(|name| vec![create_run(name, true)]))];
    let topics = describe_topics(model, &TopicOptions { words: 3, ..TopicOptions::default() })?;
    for &column in columns {
        let topic = &topics[column];
        let words: Vec<_> = topic.words.iter().take(3).map(|word| &word.word[..]).collect();
        let label = if topic.labelled { topic.label.clone() } else { words.join(", ") };
        let mut name = format!("{}. {label}", topic.number);
        for (term, effect) in effects.terms.iter().zip(effects.get_topic_effects(column)) {
            if has_readable_term && !is_readable(term) {
                continue;
            }
            let [estimate, interval] = format_estimate(effect);
            let is_significant = effect.adjusted_p_value < 1.0 - confidence;
            let [p_value, adjusted] = [effect.p_value, effect.adjusted_p_value].map(format_p_value);
            let cells = [
                std::mem::take(&mut name),
                excluded.mask(&describe_term(term)),
                estimate,
                interval,
                p_value,
                adjusted,
            ];
            let create_cell = |(index, text): (usize, &String)| {
                vec![create_run(text, is_significant && index == 2)]
            };
            rows.push(cells.iter().enumerate().map(create_cell).collect());
        }
    }
    let note =
        vec![create_run(&excluded.mask(&format_note(effects, options, topics.len())), false)];
    Ok(PaperTable {
        title: TITLE,
        rows,
        column_percents: vec![26, 24, 11, 17, 10, 12],
        is_landscape: false,
        note,
    })
}

fn describe_term(term: &DesignColumn) -> String {
    let describe_part = |part: &ColumnPart| match (&part.level, &part.reference) {
        (Some(level), Some(reference)) => format!("{}: {level} vs {reference}", part.variable),
        (Some(level), None) => format!("{}: {level}", part.variable),
        _ => part.variable.clone(),
    };
    match term.parts.is_empty() || term.parts.iter().any(|part| part.knot.is_some()) {
        true => term.name.clone(),
        false => term.parts.iter().map(describe_part).collect::<Vec<_>>().join(" × "),
    }
}

/// Returns the estimate and its interval, with a digit more than the standard error's first.
fn format_estimate(effect: &Effect) -> [String; 2] {
    let decimals = (1.0 - (100.0 * effect.standard_error).log10().floor()).clamp(0.0, 12.0);
    let decimals = (decimals as usize).max(1);
    let format_points = |share: f64| format!("{:.decimals$}", 100.0 * share).replace('-', "−");
    let interval = match effect.low.is_nan() {
        true => "not estimable".into(),
        false => format!("[{}, {}]", format_points(effect.low), format_points(effect.high)),
    };
    [format_points(effect.estimate), interval]
}

fn format_p_value(p_value: f64) -> String {
    match p_value {
        _ if p_value.is_nan() => String::new(),
        ..MIN_PRINTED_P_VALUE => format!("<{MIN_PRINTED_P_VALUE}"),
        _ => format!("{p_value:.3}"),
    }
}

fn format_note(effects: &Effects, options: &EffectOptions, topic_count: usize) -> String {
    let (sample, formula) = (&effects.sample, options.formula.trim());
    let mut note = format!(
        "Estimates are in percentage points of a topic's share, from the formula {formula}, on {} documents ({} dropped)",
        sample.documents, sample.dropped
    );
    if let Some(name) = &options.sample.weights {
        note += &format!(", weighted by {name}");
    }
    note += &match options.sample.cluster.as_ref().zip(sample.clusters) {
        Some((name, count)) => format!(". Standard errors are CR2, in {count} clusters by {name}"),
        None => ". Standard errors are HC2".into(),
    };
    let level = (1.0 - options.sample.confidence) as f32;
    note + &format!(
        ", and intervals allow for uncertainty in the topics. Adjusted p is Benjamini-Hochberg's, over {topic_count} topics; estimates are in bold where it is below {level}."
    )
}
