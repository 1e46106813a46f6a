//! Exports for spreadsheets and other tools.

pub mod csv;
pub mod document_results;
pub mod docx;
pub mod effect_table;
mod escaping;
pub mod language_table;
pub mod latex;
pub mod ldac;
pub mod ldavis;
pub mod mallet;
pub mod paper_table;
mod topic_columns;
