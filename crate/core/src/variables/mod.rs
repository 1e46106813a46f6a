//! Documents' variables, R's formulas over them, and the model matrices that those define.

mod collinearity;
mod design;
mod encoding;
mod error;
mod formula;
mod model_matrix;
mod spline;
mod standardization;
mod table;
#[cfg(test)]
mod tests;
mod variable;

pub use design::Design;
pub use encoding::Encoding;
pub use error::VariableError;
pub use formula::{Formula, Predictor, Transform, quote_name};
pub use model_matrix::{ColumnPart, DesignColumn, ModelMatrix};
pub use standardization::Standardization;
pub use table::{MissingCount, RowSelection, Variables, VariablesBuilder};
pub use variable::{Factor, MISSING_CODE, Variable};
