//! Topic proportions by group and by period.

use js_sys::{Array, JSON, Uint32Array};
use polytopic_core::effects::{TrendCell, TrendVariables, Trends, compute_trends};
use polytopic_core::runtime::try_with_capacity;
use polytopic_core::table::periods::{Date, date_from_milliseconds, date_from_year, parse_date};
use wasm_bindgen::prelude::*;

use super::effects::{SampleQuery, copy_indices};
use super::{ModelHandle, create_object, parse_argument, to_float32_array, to_uint32_array};
use crate::convert::{Error, Result, to_js};
use crate::variables::read_variables;

#[wasm_bindgen]
extern "C" {
    /// Its lists stay in JavaScript until they are copied into fallible allocations.
    #[wasm_bindgen(extends = SampleQuery, typescript_type = "object")]
    pub type TrendQuery;
    #[wasm_bindgen(method, getter)]
    fn groups(this: &TrendQuery) -> Option<Uint32Array>;

    #[wasm_bindgen(method, getter)]
    fn dates(this: &TrendQuery) -> Option<Array>;
    #[wasm_bindgen(method, getter)]
    fn years(this: &TrendQuery) -> Option<Array>;
    #[wasm_bindgen(method, getter)]
    fn period(this: &TrendQuery) -> JsValue;

}

#[wasm_bindgen(js_class = Model)]
impl ModelHandle {
    pub fn trends(&self, query: &TrendQuery) -> Result<JsValue> {
        let trends = self.compute_trends(query)?;
        let convert_cell = |cell: &TrendCell| {
            let span = trends.period.map(|period| period.describe(cell.period_index));
            create_object(&[
                ("groupIndex", cell.group.into()),
                ("start", span.as_ref().map(|span| span.start).into()),
                ("end", span.as_ref().map(|span| span.end).into()),
                ("time", span.map(|span| span.name).into()),
                ("documents", cell.document_count.into()),
                ("rows", to_uint32_array(&trends.rows[cell.rows.clone()])),
            ])
        };
        Ok(create_object(&[
            ("cells", trends.cells.iter().map(convert_cell).collect::<Array>().into()),
            ("mean", to_float32_array(&trends.means.mean)),
            ("low", to_float32_array(&trends.means.low)),
            ("high", to_float32_array(&trends.means.high)),
            ("period", to_js(&trends.period)?),
            ("skipped", trends.skipped_count.into()),
        ]))
    }
}

impl ModelHandle {
    pub(super) fn compute_trends(&self, query: &TrendQuery) -> Result<Trends> {
        let dates = match (query.years(), query.dates()) {
            (Some(years), _) => {
                let convert = |year: &JsValue| date_from_year(year.as_f64()?);
                Some(read_dates("years", &years, "a year as a number", &convert)?)
            }
            (_, Some(dates)) => {
                let expected = "a Date, milliseconds or a string like 1990-12-31";
                Some(read_dates("dates", &dates, expected, &convert_date)?)
            }
            _ => None,
        };
        let variables = TrendVariables {
            groups: query.groups().map(copy_indices).transpose()?,
            others: read_variables(&query.variables())?,
            period: parse_argument("period", query.period())?,
            dates,
        };
        Ok(compute_trends(self.get_unshrunk_shares()?, &variables, &query.read_sample()?)?)
    }
}

fn convert_date(value: &JsValue) -> Option<Date> {
    match value.as_f64().or_else(|| Some(value.dyn_ref::<js_sys::Date>()?.get_time())) {
        Some(milliseconds) => date_from_milliseconds(milliseconds),
        None => parse_date(&value.as_string()?),
    }
}

/// `null`, `undefined`, NaN and "" are missing values.
fn read_dates(
    name: &str,
    values: &Array,
    expected: &str,
    convert: &dyn Fn(&JsValue) -> Option<Date>,
) -> Result<Vec<Option<Date>>> {
    let mut dates = try_with_capacity(values.length() as usize)?;
    for (row, value) in values.iter().enumerate() {
        let date = convert(&value);
        if date.is_none() && (value.is_truthy() || value.as_bool().is_some()) {
            let found = JSON::stringify(&value).ok().and_then(|json| json.as_string());
            let message = format!(
                "invalid option `{name}[{row}]`: expected {expected}, from the year -9999 to 9999, but found {}",
                found.unwrap_or_default()
            );
            return Err(Error::new("invalid-option", message));
        }
        dates.push(date);
    }
    Ok(dates)
}
