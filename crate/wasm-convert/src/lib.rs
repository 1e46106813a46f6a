//! Records and errors on their way between JavaScript and the core.

mod from_js;

use polytopic_core::runtime::ErrorCode;
use polytopic_wasm_runtime::create_error;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;

use crate::from_js::deserialize;

pub type Result<T> = std::result::Result<T, Error>;

/// Reaches the caller as a `PolytopicError`. `?` makes one from any [`ErrorCode`].
#[derive(Debug)]
pub struct Error {
    pub code: &'static str,
    pub message: String,
}

impl Error {
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

impl<F: ErrorCode> From<F> for Error {
    fn from(failure: F) -> Self {
        Self::new(failure.code(), failure.to_string())
    }
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        create_error(error.code, &error.message)
    }
}

/// Reads options. An unknown key or a value of the wrong type is an `invalid-option` that names it.
/// A property that is `undefined` counts as absent, and a number must be finite.
pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T> {
    deserialize(&value).map_err(|message| Error::new("invalid-option", message))
}

/// Writes a record as plain objects and arrays. Maps become objects, so their keys must never be
/// users' words: `__proto__` would be lost.
pub fn to_js<T: Serialize + ?Sized>(record: &T) -> Result<JsValue> {
    let serializer = serde_wasm_bindgen::Serializer::new().serialize_maps_as_objects(true);
    record.serialize(&serializer).map_err(|error| Error::new("internal", error.to_string()))
}
