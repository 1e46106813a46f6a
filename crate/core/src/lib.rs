//! Topic modelling as map, reduce and driver, after Zhai et al. 2012.
//!
//! This crate holds all of Polytopic's logic. It knows nothing of browsers, files or clocks.

pub mod coding;
pub mod corpus;
pub mod effects;
pub mod evaluation;
pub mod export;
pub mod history;
pub mod math;
pub mod model;
pub mod optimizers;
pub mod priors;
pub mod query;
pub mod readers;
pub mod recipe;
pub mod runtime;
pub mod storage;
pub mod table;
pub mod text;
pub mod training;
pub mod variables;
