//! Cells, header detection, column roles and calendar periods.

mod cell;
pub(crate) mod column_names;
mod column_roles;
mod date_shapes;
mod export_schemas;
mod header;
mod non_answers;
pub mod periods;
mod subheaders;

pub use cell::{Cell, Row};
pub use column_roles::{ColumnRoles, ColumnSample, ColumnSchema, guess_roles};
pub(crate) use export_schemas::{find_response_status_column, is_test_response};
pub(crate) use header::{
    find_header, find_mode, get_row_width, has_known_name, is_header, is_numeric,
};
pub use non_answers::is_non_answer;
pub(crate) use subheaders::{count_subheaders, merge_subheader};
