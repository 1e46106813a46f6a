//! Calendar periods. Those of one length have consecutive indices.

use std::collections::HashSet;

pub use jiff::civil::Date;
use jiff::fmt::temporal::Pieces;
use jiff::{SignedDuration, civil};
use serde::{Deserialize, Serialize};

const EPOCH: Date = civil::date(1970, 1, 1);
const MILLISECONDS_PER_DAY: f64 = 86_400_000.0;
/// Weeks start on Monday, and the epoch is a Thursday.
const DAYS_FROM_MONDAY_TO_EPOCH: i32 = 3;

/// The bounds on the number of periods that `Period::choose` aims for.
const MIN_PERIOD_COUNT: usize = 8;
const MAX_PERIOD_COUNT: usize = 60;
const DOCUMENTS_PER_PERIOD: usize = 5;

/// Parses ISO 8601, or a year or a month alone. The result is the stated day, whatever the zone.
pub fn parse_date(text: &str) -> Option<Date> {
    let missing_parts = match text.len() {
        4 => "-01-01",
        7 => "-01",
        _ => "",
    };
    Pieces::parse(&format!("{text}{missing_parts}")).ok().map(|pieces| pieces.date())
}

/// Returns the UTC day of an instant in milliseconds since 1970.
pub fn date_from_milliseconds(milliseconds: f64) -> Option<Date> {
    add_days(
        milliseconds.is_finite().then(|| (milliseconds / MILLISECONDS_PER_DAY).floor() as i32)?,
    )
}

/// Returns the first day of a year, or of the month that its fraction falls in.
pub fn date_from_year(year: f64) -> Option<Date> {
    start_month(year.is_finite().then(|| (year * 12.0).floor() as i32)?)
}

fn add_days(days_since_epoch: i32) -> Option<Date> {
    EPOCH.checked_add(SignedDuration::from_hours(24 * i64::from(days_since_epoch))).ok()
}

fn count_days(date: Date) -> i32 {
    (date.duration_since(EPOCH).as_hours() / 24) as i32
}

fn start_month(months_since_year_zero: i32) -> Option<Date> {
    let year = i16::try_from(months_since_year_zero.div_euclid(12)).ok()?;
    Date::new(year, months_since_year_zero.rem_euclid(12) as i8 + 1, 1).ok()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Period {
    Day,
    Week,
    Month,
    Quarter,
    Year,
    FiveYears,
    Decade,
    Century,
}

/// One period of the calendar.
#[derive(Clone, Debug, PartialEq)]
pub struct PeriodSpan {
    /// Such as "1990-12-31", "1990-Q2" or "1990s".
    pub name: String,
    /// Its first instant and the next period's, in milliseconds since 1970.
    pub start: f64,
    pub end: f64,
}

enum Length {
    Days { count: i32, offset: i32 },
    Months(i32),
}

impl Period {
    /// Returns the shortest period that gives a readable chart and is no finer than `dates` are.
    pub fn choose(dates: impl ExactSizeIterator<Item = Date> + Clone) -> Self {
        use Period::*;
        let max_count =
            (dates.len() / DOCUMENTS_PER_PERIOD).clamp(MIN_PERIOD_COUNT, MAX_PERIOD_COUNT);
        let resolution = |date: Date| match (date.month(), date.day()) {
            (1, 1) => Year,
            (_, 1) => Month,
            _ => Day,
        };
        let finest = dates.clone().map(resolution).min().unwrap_or(Year);
        let is_readable = |period: Self| {
            let mut indices = HashSet::new();
            dates
                .clone()
                .all(|date| !indices.insert(period.index_of(date)) || indices.len() <= max_count)
        };
        let candidates = [Day, Week, Month, Quarter, Year, FiveYears, Decade];
        candidates
            .into_iter()
            .find(|&period| period >= finest && is_readable(period))
            .unwrap_or(Century)
    }

    fn length(self) -> Length {
        match self {
            Self::Day => Length::Days { count: 1, offset: 0 },
            Self::Week => Length::Days { count: 7, offset: DAYS_FROM_MONDAY_TO_EPOCH },
            Self::Month => Length::Months(1),
            Self::Quarter => Length::Months(3),
            Self::Year => Length::Months(12),
            Self::FiveYears => Length::Months(60),
            Self::Decade => Length::Months(120),
            Self::Century => Length::Months(1200),
        }
    }

    /// Returns the index of the period that contains `date`.
    pub fn index_of(self, date: Date) -> i32 {
        match self.length() {
            Length::Days { count, offset } => (count_days(date) + offset).div_euclid(count),
            Length::Months(count) => {
                (i32::from(date.year()) * 12 + i32::from(date.month()) - 1).div_euclid(count)
            }
        }
    }

    /// `index` is a result of `index_of`.
    pub fn describe(self, index: i32) -> PeriodSpan {
        // The day after the last period is not a valid `Date`, so the end comes from the last day.
        let (first, last) = match self.length() {
            Length::Days { count, offset } => {
                (add_days(index * count - offset), add_days((index + 1) * count - offset - 1))
            }
            Length::Months(count) => (
                start_month(index * count),
                start_month((index + 1) * count - 1).map(Date::last_of_month),
            ),
        };
        let (first, last) = (first.unwrap_or(Date::MIN), last.unwrap_or(Date::MAX));
        let (year, month) = (first.year(), first.month());
        let name = match self {
            Self::Day | Self::Week => format!("{year:04}-{month:02}-{:02}", first.day()),
            Self::Month => format!("{year}-{month:02}"),
            Self::Quarter => format!("{year}-Q{}", month / 3 + 1),
            Self::Year => year.to_string(),
            Self::Decade => format!("{year}s"),
            Self::FiveYears | Self::Century => format!("{year}–{}", last.year()),
        };
        let [start, end] = [count_days(first), count_days(last) + 1]
            .map(|days| f64::from(days) * MILLISECONDS_PER_DAY);
        PeriodSpan { name, start, end }
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn a_date_falls_in_the_day_that_it_states() {
        for text in [
            "2020-12-31",
            "2020-12-31T23:30:00-08:00",
            "2020-12-31 00:15+14:00",
            "2020-12-31T23:59:59.999Z",
        ] {
            assert_eq!(parse_date(text), Some(date(2020, 12, 31)), "{text}");
        }
        assert_eq!(parse_date("1990"), Some(date(1990, 1, 1)));
        assert_eq!(parse_date("1990-07"), Some(date(1990, 7, 1)));
        assert_eq!(["2021-02-30", "3/4/2020", "soon"].map(parse_date), [None; 3]);
    }

    #[test]
    fn numbers_convert_to_dates_within_the_calendar() {
        assert_eq!(date_from_milliseconds(-1.0), Some(date(1969, 12, 31)));
        assert_eq!(date_from_year(-43.5), Some(date(-44, 7, 1)));
        for number in [f64::NAN, f64::INFINITY, 1e300, -1e15] {
            assert_eq!([date_from_milliseconds(number), date_from_year(number)], [None; 2]);
        }
    }

    #[test]
    fn periods_have_their_names_and_bounds() {
        for (period, name, first, next) in [
            (Period::Day, "1968-12-29", date(1968, 12, 29), date(1968, 12, 30)),
            (Period::Week, "1968-12-23", date(1968, 12, 23), date(1968, 12, 30)),
            (Period::Month, "1968-12", date(1968, 12, 1), date(1969, 1, 1)),
            (Period::Quarter, "1968-Q4", date(1968, 10, 1), date(1969, 1, 1)),
            (Period::Year, "1968", date(1968, 1, 1), date(1969, 1, 1)),
            (Period::FiveYears, "1965–1969", date(1965, 1, 1), date(1970, 1, 1)),
            (Period::Decade, "1960s", date(1960, 1, 1), date(1970, 1, 1)),
            (Period::Century, "1900–1999", date(1900, 1, 1), date(2000, 1, 1)),
        ] {
            let span = period.describe(period.index_of(date(1968, 12, 29)));
            assert_eq!(span.name, name);
            assert_eq!(
                [span.start, span.end].map(date_from_milliseconds),
                [Some(first), Some(next)]
            );
            for extreme in [Date::MIN, Date::MAX] {
                let span = period.describe(period.index_of(extreme));
                assert!(span.start < span.end, "{span:?}");
            }
        }
    }

    #[test]
    fn the_chosen_period_is_readable_and_no_finer_than_the_dates() {
        let choose =
            |count, step| Period::choose((0..count).map(|day| add_days(day * step).unwrap()));
        assert_eq!(
            [choose(8, 1), choose(300, 1), choose(3000, 1)],
            [Period::Day, Period::Week, Period::Quarter]
        );
        assert_eq!(Period::choose([date(1990, 1, 1), date(1991, 1, 1)].into_iter()), Period::Year);
    }
}
