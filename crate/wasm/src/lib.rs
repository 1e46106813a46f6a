//! The bindings between JavaScript and `polytopic-core`. They convert and delegate, and no more.

pub mod analysis;
pub mod input;
pub mod runtime;
pub mod training;
pub mod variables;

pub use polytopic_wasm_convert as convert;
pub use wasm_bindgen_rayon::init_thread_pool;
