//! What can be wrong with a formula, or with the variables that it names.

use crate::runtime::{ErrorCode, OutOfMemory};

#[derive(Debug, thiserror::Error)]
pub enum VariableError {
    #[error("invalid formula \"{formula}\": {problem}")]
    Syntax { formula: String, problem: String },
    #[error("there is no variable `{name}`; {remedy}")]
    UnknownVariable { name: String, remedy: String },
    #[error("variable `{name}` has {found} values, but there are {expected} documents")]
    WrongLength { name: String, found: usize, expected: usize },
    #[error("the variables have {found} rows, but there are {expected} documents")]
    WrongRowCount { found: usize, expected: usize },
    #[error("variable `{name}` must be numeric or an ISO date, but has the value \"{value}\"")]
    NotNumeric { name: String, value: String },
    #[error(
        "variable `{name}` is mostly numeric, but has the value \"{value}\"; write numbers as in \
         1234.5 and missing values as NA, or write factor({name}) to treat every value as a level"
    )]
    MostlyNumeric { name: String, value: String },
    #[error("no document has a value for every variable: {counts}")]
    NoCompleteRows { counts: String },
    #[error(
        "variable `{name}` is constant: it is {value} in all {row_count} documents that are used; \
         remove it from the formula"
    )]
    Constant { name: String, value: String, row_count: usize },
    #[error(
        "variable `{name}` looks like an id: it has {value_count} different values in {row_count} \
         documents; remove it from the formula"
    )]
    Identifier { name: String, value_count: usize, row_count: usize },
    #[error(
        "variable `{name}` has levels with fewer than {min_row_count} documents: {levels}; merge \
         each with another level, or make it blank to drop its documents"
    )]
    RareLevels { name: String, levels: String, min_row_count: usize },
    #[error(
        "variable `{name}` has the level \"{level}\", which the fitted documents do not have; its \
         levels are {levels}"
    )]
    UnknownLevel { name: String, level: String, levels: String },
    #[error(
        "s({name}, {degrees}) needs more than {degrees} different values, but `{name}` has \
         {value_count}; lower the degrees of freedom, or remove s()"
    )]
    TooFewSplineValues { name: String, degrees: usize, value_count: usize },
    #[error(
        "the formula has {column_count} coefficients, but at most {max_column_count} can be \
         estimated from {row_count} documents; remove terms or merge levels"
    )]
    TooManyColumns { column_count: usize, max_column_count: usize, row_count: usize },
    #[error(
        "column `{column}` of term `{term}` is nonzero in only {row_count} documents, and needs \
         {min_row_count}; remove the interaction, or merge levels"
    )]
    SparseColumn { column: String, term: String, row_count: usize, min_row_count: usize },
    #[error(
        "term `{term}` is collinear with {others}: its column `{column}` is a linear combination of \
         earlier columns; remove one of these terms"
    )]
    Collinear { term: String, column: String, others: String },
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

impl ErrorCode for VariableError {
    fn code(&self) -> &'static str {
        match self {
            Self::Syntax { .. } | Self::UnknownVariable { .. } => "invalid-option",
            Self::OutOfMemory(error) => error.code(),
            _ => "invalid-input",
        }
    }
}

/// Joins the first few of `items`, and counts the rest.
pub(super) fn format_list(items: &mut dyn Iterator<Item = String>) -> String {
    const MAX_ITEM_COUNT: usize = 12;
    let list = items.take(MAX_ITEM_COUNT).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => list,
        remaining_count => format!("{list} and {remaining_count} more"),
    }
}
