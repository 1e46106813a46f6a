//! Mean topic shares by group and by period: a regression on the intercept, in each cell.

use std::ops::Range;

use super::error::EffectError;
use super::intervals::{IntervalEstimator, MeanShares};
use super::regression::Regression;
use super::sample::{Sample, SampleOptions};
use super::unshrunk_shares::UnshrunkShares;
use crate::model::QueryError;
use crate::runtime::{try_collect, try_filled, try_with_capacity};
use crate::table::periods::{Date, Period};
use crate::variables::Variables;

/// The group of a document that is to be left out.
pub const NO_GROUP: u32 = u32::MAX;

/// `groups` and `dates` have a value for each document. One that lacks a value is left out.
#[derive(Default)]
pub struct TrendVariables {
    pub groups: Option<Vec<u32>>,
    pub dates: Option<Vec<Option<Date>>>,
    /// By default, chosen to fit `dates`.
    pub period: Option<Period>,
    /// Those that `SampleOptions` names.
    pub others: Variables,
}

/// The documents of one group in one period.
#[derive(Debug, PartialEq)]
pub struct TrendCell {
    /// 0 without `groups`.
    pub group: u32,
    /// For `Period::describe`; 0 without `dates`.
    pub period_index: i32,
    /// A range of `Trends::rows`.
    pub rows: Range<usize>,
    /// The number of its documents that the means rest on. It is at least 1.
    pub document_count: usize,
}

#[derive(Debug)]
pub struct Trends {
    /// In order of period, then of group.
    pub cells: Vec<TrendCell>,
    pub rows: Vec<u32>,
    /// A row for each cell.
    pub means: MeanShares,
    pub period: Option<Period>,
    /// The number of included documents that lack a value or words, or have weight 0.
    pub skipped_count: usize,
}

pub fn compute_trends(
    shares: &UnshrunkShares,
    variables: &TrendVariables,
    options: &SampleOptions,
) -> Result<Trends, EffectError> {
    let document_count = shares.has_words.len();
    let lengths = [variables.groups.as_ref().map(Vec::len), variables.dates.as_ref().map(Vec::len)];
    if let Some(length) = lengths.into_iter().flatten().find(|&length| length != document_count) {
        let expected = format!("{document_count}, one for each document");
        return Err(QueryError::invalid("the number of values", expected, length).into());
    }
    let mut rows = options.list_rows(document_count)?;
    let included_count = rows.len();
    let get_group = |row: u32| variables.groups.as_ref().map_or(0, |groups| groups[row as usize]);
    let get_date = |row: u32| match &variables.dates {
        Some(dates) => dates[row as usize],
        None => Some(Date::ZERO),
    };
    rows.retain(|&row| get_group(row) != NO_GROUP && get_date(row).is_some());
    let sample =
        Sample::select(options, &variables.others, &[], &rows, &|row| shares.has_words[row])?;
    let mut is_used = try_filled(false, document_count)?;
    sample.rows.iter().for_each(|&row| is_used[row as usize] = true);
    let dates = rows.iter().map(|&row| get_date(row).unwrap_or_default());
    let choose_period = || variables.period.unwrap_or_else(|| Period::choose(dates.clone()));
    let period = variables.dates.is_some().then(choose_period);

    let mut keys = try_collect(rows.iter().zip(dates).map(|(&row, date)| {
        (period.map_or(0, |period| period.index_of(date)), get_group(row), row)
    }))?;
    keys.sort_unstable();
    rows.clear();
    let chunks = keys.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
    let mut cells = try_with_capacity(chunks.clone().count())?;
    let mut means = MeanShares::with_capacity(cells.capacity(), shares.rows.columns())?;
    let mut estimator = IntervalEstimator::new(shares, options.confidence);
    let write_intercept = |_, values: &mut [f64]| {
        values.fill(1.0);
        Ok(())
    };
    for chunk in chunks {
        let (start, (period_index, group, _)) = (rows.len(), chunk[0]);
        rows.extend(chunk.iter().map(|&(_, _, row)| row));
        let mut used_rows = try_collect(rows[start..].iter().copied())?;
        used_rows.retain(|&row| is_used[row as usize]);
        if !used_rows.is_empty() {
            sample.sort_by_cluster(&mut used_rows);
            let regression =
                Regression::fit(&shares.rows, &sample, &used_rows, 1, &write_intercept)?;
            means.push_row(
                &estimator.compute_intervals(&regression.estimate_contrast(&[1.0]), true),
            );
            let document_count = used_rows.len();
            cells.push(TrendCell { group, period_index, rows: start..rows.len(), document_count });
        }
    }
    Ok(Trends { cells, rows, means, period, skipped_count: included_count - sample.rows.len() })
}
