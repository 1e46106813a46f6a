//! Deserializes JavaScript options, with errors that name the option.
//!
//! serde-wasm-bindgen looks up only the fields that a struct declares, so a mistyped option would
//! go unnoticed. Options pass through a `serde_json::Value` instead, and every options struct has
//! `deny_unknown_fields`.

use js_sys::{Array, ArrayBuffer, Number, Object};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use wasm_bindgen::{JsCast, JsValue};

/// No option nests this deeply, and a cyclic object would overflow the stack.
const MAX_DEPTH: usize = 16;

/// serde's names for types, and what a JavaScript programmer calls them.
const TYPE_NAMES: [(&[&str], &str); 5] = [
    (&["u8", "u16", "u32", "u64", "usize"], "a whole number, not negative or huge"),
    (&["i32", "i64"], "a whole number"),
    (&["f32", "f64"], "a number"),
    (&["a sequence"], "an array"),
    (&["a map", "struct "], "an object"),
];

/// Returns the error message on failure.
pub fn deserialize<T: DeserializeOwned>(value: &JsValue) -> Result<T, String> {
    let json = to_json(value, 0).map_err(|(path, problem)| format_error(&path, &problem))?;
    serde_path_to_error::deserialize(&json).or_else(|error| {
        // An absent argument is `None` where that is allowed, and otherwise an empty object.
        let default = value.is_undefined().then(|| T::deserialize(&Value::Object(Map::new())).ok());
        default.flatten().ok_or_else(|| describe_error(&error))
    })
}

/// A property that is `undefined` is absent. The error has the path of the value that JSON can't hold.
fn to_json(value: &JsValue, depth: usize) -> Result<Value, (String, String)> {
    let fail = |problem: String| Err((String::new(), problem));
    if let Some(number) = value.as_f64() {
        match number {
            _ if Number::is_safe_integer(value) => Ok((number as i64).into()),
            _ if number.is_finite() => Ok(number.into()),
            _ => fail(format!("expected a finite number, but found {number}")),
        }
    } else if let Some(text) = value.as_string() {
        Ok(text.into())
    } else if let Some(flag) = value.as_bool() {
        Ok(flag.into())
    } else if value.is_null_or_undefined() {
        Ok(Value::Null)
    } else if depth == MAX_DEPTH {
        fail(format!("it is nested more than {MAX_DEPTH} levels deep"))
    } else if Array::is_array(value) || ArrayBuffer::is_view(value) {
        let convert_item = |(index, item)| {
            to_json(&item, depth + 1)
                .map_err(|(path, problem)| (format!("[{index}]{path}"), problem))
        };
        Array::from(value).iter().enumerate().map(convert_item).collect()
    } else if is_plain_object(value) {
        let mut properties = Map::new();
        for entry in Object::entries(value.unchecked_ref::<Object>()).iter() {
            let entry: Array = entry.unchecked_into();
            let (key, item) = (entry.get(0).as_string().unwrap_or_default(), entry.get(1));
            if !item.is_undefined() {
                let add_key = |(path, problem)| (format!(".{key}{path}"), problem);
                let json = to_json(&item, depth + 1).map_err(add_key)?;
                properties.insert(key, json);
            }
        }
        Ok(properties.into())
    } else {
        fail("expected an array, a plain object or a primitive value".into())
    }
}

/// A `Map`, `Set` or `Date` has no properties of its own, and would pass for an empty object.
fn is_plain_object(value: &JsValue) -> bool {
    value.is_object() && {
        let prototype = Object::get_prototype_of(value);
        prototype.is_null() || Object::get_prototype_of(&prototype).is_null()
    }
}

fn describe_error(error: &serde_path_to_error::Error<serde_json::Error>) -> String {
    let message = error.inner().to_string();
    let mismatch =
        message.strip_prefix("invalid type: ").or(message.strip_prefix("invalid value: "));
    let problem = match mismatch.and_then(|mismatch| mismatch.rsplit_once(", expected ")) {
        Some((found, expected)) => {
            let is_listed = |names: &[&str]| names.iter().any(|name| expected.starts_with(name));
            let type_name = TYPE_NAMES.iter().find(|(names, _)| is_listed(names));
            format!("expected {}, but found {found}", type_name.map_or(expected, |(_, name)| name))
        }
        None => message.replacen("unknown field", "unknown option", 1).replacen(
            "unknown variant",
            "unknown value",
            1,
        ),
    };
    format_error(&error.path().to_string(), &problem)
}

fn format_error(path: &str, problem: &str) -> String {
    match path.trim_start_matches('.') {
        "" => format!("invalid options: {problem}"),
        path => format!("invalid option `{path}`: {problem}"),
    }
}
