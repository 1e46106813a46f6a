//! The effect of each term of a formula on each topic's share.

use serde::Serialize;

use super::error::EffectError;
use super::intervals::{IntervalEstimator, adjust_p_values, compute_p_value};
use super::regression::Regression;
use super::sample::{EffectSample, Sample, SampleOptions};
use super::unshrunk_shares::UnshrunkShares;
use crate::model::Model;
use crate::runtime::{ensure_available_for, parallel};
use crate::variables::{Design, DesignColumn, Encoding, Formula, Variables};

/// An effect, and its copies in a result.
const BYTES_PER_EFFECT: usize = 600;

#[derive(Clone, Debug, Default)]
pub struct EffectOptions {
    pub formula: String,
    /// Pairs of a variable and the level that its others are compared with.
    pub references: Vec<(String, String)>,
    pub sample: SampleOptions,
}

/// A difference in a topic's expected share: 0.05 is five points.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Effect {
    /// The topic's id.
    pub topic: u32,
    /// As R names it, such as `(Intercept)`, `treated` or `partyRepublican`.
    pub term: String,
    pub estimate: f64,
    /// The confidence interval. It and what follows are NaN if one cluster determines the estimate.
    pub low: f64,
    pub high: f64,
    pub standard_error: f64,
    pub degrees_of_freedom: f64,
    pub p_value: f64,
    /// Adjusted for testing this term on every topic, by Benjamini and Hochberg's method.
    pub adjusted_p_value: f64,
}

#[derive(Debug, Serialize)]
pub struct Effects {
    /// In order of topic, then of term.
    pub effects: Vec<Effect>,
    pub terms: Vec<DesignColumn>,
    pub sample: EffectSample,
}

impl Effects {
    /// Returns an effect for each term, on the topic in `column`.
    pub fn get_topic_effects(&self, column: usize) -> &[Effect] {
        &self.effects[column * self.terms.len()..][..self.terms.len()]
    }
}

pub(super) struct FittedFormula<'a> {
    pub sample: Sample<'a>,
    pub design: Design,
    pub regression: Regression,
}

impl<'a> FittedFormula<'a> {
    pub fn fit(
        shares: &UnshrunkShares,
        variables: &'a Variables,
        options: &EffectOptions,
    ) -> Result<Self, EffectError> {
        let formula = Formula::parse(&options.formula)?;
        let (rows, names) =
            (options.sample.list_rows(shares.has_words.len())?, formula.variable_names());
        let sample = Sample::select(&options.sample, variables, &names, &rows, &|row| {
            shares.has_words[row]
        })?;
        if sample.rows.is_empty() {
            return Err(EffectError::EmptySample);
        }
        if let (Some(name), Some(1)) = (&options.sample.cluster, sample.summary.clusters) {
            return Err(EffectError::invalid_variable(
                name,
                "has one value, and `cluster` needs two or more",
            ));
        }
        let design =
            set_references(Design::fit(&formula, variables, &sample.rows)?, &options.references)?;
        let matrix = design.bind(variables)?;
        let write_row = |row, values: &mut [f64]| Ok(matrix.write_row(row, values).map(drop)?);
        let regression = Regression::fit(
            &shares.rows,
            &sample,
            &sample.rows,
            design.column_count(),
            &write_row,
        )?;
        Ok(Self { sample, design, regression })
    }
}

fn set_references(design: Design, references: &[(String, String)]) -> Result<Design, EffectError> {
    let mut encodings = design.encodings().to_vec();
    for (name, reference) in references {
        let mut predictors = design.formula().predictors().iter().zip(&mut encodings);
        let levels = predictors.find_map(|(predictor, encoding)| match encoding {
            Encoding::Levels(levels) if predictor.variable == *name => Some(levels),
            _ => None,
        });
        let create_error = |problem: String| EffectError::invalid_variable(name, problem);
        let levels = levels.ok_or_else(|| {
            create_error(
                "is in `references`, but is not a categorical variable of the formula".into(),
            )
        })?;
        let index = levels.iter().position(|level| level == reference.trim());
        let index = index.ok_or_else(|| {
            create_error(format!("has no level \"{reference}\" to be its reference"))
        })?;
        let level = levels.remove(index);
        levels.insert(0, level);
    }
    Ok(Design::from_encodings(design.formula(), encodings).unwrap_or(design))
}

pub fn estimate_effects(
    model: &Model,
    shares: &UnshrunkShares,
    variables: &Variables,
    options: &EffectOptions,
) -> Result<Effects, EffectError> {
    let FittedFormula { sample, design, regression } =
        FittedFormula::fit(shares, variables, options)?;
    let terms = design.columns().to_vec();
    ensure_available_for(&[(terms.len() * model.topics.len(), BYTES_PER_EFFECT)])?;
    let contrasts = parallel::map(0..terms.len(), |column| {
        let mut factors = vec![0.0; terms.len()];
        factors[column] = 1.0;
        regression.estimate_contrast(&factors)
    });
    let mut estimator = IntervalEstimator::new(shares, options.sample.confidence);
    let mut results = Vec::new();
    for (column, contrast) in contrasts.iter().enumerate() {
        let intervals = estimator.compute_intervals(contrast, column == 0);
        let p_values =
            intervals.iter().map(|interval| compute_p_value(interval, contrast.degrees_of_freedom));
        let p_values: Vec<_> = p_values.collect();
        results.push((
            intervals,
            adjust_p_values(&p_values),
            p_values,
            contrast.degrees_of_freedom,
        ));
    }
    let mut effects = Vec::new();
    for (index, topic) in model.topics.iter().enumerate() {
        for (term, (intervals, adjusted_p_values, p_values, degrees)) in terms.iter().zip(&results)
        {
            let interval = &intervals[index];
            effects.push(Effect {
                topic: topic.id,
                term: term.name.clone(),
                estimate: interval.estimate,
                low: interval.low,
                high: interval.high,
                standard_error: interval.standard_error,
                degrees_of_freedom: *degrees,
                p_value: p_values[index],
                adjusted_p_value: adjusted_p_values[index],
            });
        }
    }
    Ok(Effects { effects, terms, sample: sample.summary })
}
