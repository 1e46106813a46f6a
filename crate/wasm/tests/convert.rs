#![cfg(target_arch = "wasm32")]

use js_sys::{Reflect, eval};
use polytopic_core::runtime::OutOfMemory;
use polytopic_wasm::convert::{Error, Result, from_js};
use serde::Deserialize;
use wasm_bindgen::JsValue;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_dedicated_worker);

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
struct Options {
    max_passes: u32,
    eta: Option<f64>,
    method: Option<Method>,
    seeds: Vec<Seed>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Method {
    MeanField,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Seed {
    label: String,
}

fn parse_options(source: &str) -> Result<Options> {
    from_js(eval(&format!("({source})")).unwrap())
}

#[wasm_bindgen_test]
fn reads_nested_options() {
    let options =
        parse_options("{ maxPasses: 3, eta: 1, method: 'mean-field', seeds: [{ label: 'a' }] }");
    let seeds = vec![Seed { label: "a".into() }];
    let expected =
        Options { max_passes: 3, eta: Some(1.0), method: Some(Method::MeanField), seeds };
    assert_eq!(options.unwrap(), expected);
}

#[wasm_bindgen_test]
fn undefined_is_absent() {
    assert_eq!(parse_options("undefined").unwrap(), Options::default());
    assert_eq!(parse_options("{ maxPasses: undefined }").unwrap(), Options::default());
}

#[wasm_bindgen_test]
fn error_names_invalid_option() {
    for (source, expected_text) in [
        ("{ maxPases: 3 }", "unknown option `maxPases`"),
        ("{ maxPasses: -1 }", "`maxPasses`: expected a whole number"),
        ("{ maxPasses: 1.5 }", "`maxPasses`"),
        ("{ maxPasses: NaN }", "`maxPasses`"),
        ("{ maxPasses: 2 ** 32 }", "`maxPasses`"),
        ("{ eta: '1' }", "`eta`: expected a number"),
        ("{ method: 'gibbs' }", "`method`: unknown value `gibbs`, expected `mean-field`"),
        ("{ seeds: new Set() }", "`seeds`: expected an array"),
        ("{ seeds: [{ label: 'a' }, { label: 1 }] }", "`seeds[1].label`"),
        ("{ seeds: [{ label: 'a', word: 'b' }] }", "`seeds[0].word`: unknown option `word`"),
        ("{ seeds: [{}] }", "`seeds[0]`: missing field `label`"),
        ("{ eta: NaN }", "`eta`: expected a finite number, but found NaN"),
        ("(() => { const a = []; a.push(a); return { seeds: a }; })()", "levels deep"),
        ("20", "expected an object"),
    ] {
        let error = parse_options(source).unwrap_err();
        assert_eq!(error.code, "invalid-option");
        assert!(error.message.contains(expected_text), "{source}: {}", error.message);
    }
}

#[wasm_bindgen_test]
fn thrown_error_has_code() {
    let thrown = JsValue::from(Error::from(OutOfMemory { megabytes: 1 }));
    assert_eq!(Reflect::get(&thrown, &"name".into()).unwrap(), "PolytopicError");
    assert_eq!(Reflect::get(&thrown, &"code".into()).unwrap(), "out-of-memory");
}
