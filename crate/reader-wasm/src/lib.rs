//! The bindings of the readers. They are a module of their own, so that a program that reads no
//! file does not download them.

use js_sys::{Float64Array, Uint8Array, Uint32Array};
use polytopic_core::readers::{self, Format, Reader};
use polytopic_core::runtime::{ensure_available_for, try_reserve};
use polytopic_core::table::{self, Cell, Row};
use polytopic_core::text::Language;
use polytopic_wasm_convert::{Error, Result, from_js, to_js};
use wasm_bindgen::prelude::*;

/// Throws `out-of-memory` unless `kilobytes` can be allocated in this module's memory.
#[wasm_bindgen(js_name = ensureAvailable)]
pub fn ensure_available(kilobytes: usize) -> Result<()> {
    Ok(ensure_available_for(&[(kilobytes, 1 << 10)])?)
}

/// Reads one file's text into rows.
#[wasm_bindgen(js_name = Reader)]
pub struct ReaderHandle(Reader);

#[wasm_bindgen(js_class = Reader)]
impl ReaderHandle {
    #[wasm_bindgen(constructor)]
    pub fn new(
        file: &str,
        #[wasm_bindgen(unchecked_param_type = "ReadOptions")] options: JsValue,
        file_count: usize,
    ) -> Result<Self> {
        Ok(Self(Reader::new(file, from_js(options)?, file_count)))
    }

    #[wasm_bindgen(js_name = forWorksheet)]
    pub fn for_worksheet(
        file: &str,
        #[wasm_bindgen(unchecked_param_type = "ReadOptions")] options: JsValue,
    ) -> Result<Self> {
        Ok(Self(Reader::for_worksheet(file, from_js(options)?)))
    }

    #[wasm_bindgen(js_name = setVocabulary)]
    pub fn set_vocabulary(&mut self, text: &str) -> Result<()> {
        ensure_available_for(&[(text.len(), 2), (text.lines().count(), 64)])?;
        self.0.set_vocabulary(text);
        Ok(())
    }

    /// Takes UTF-8, which crosses much faster than a string does.
    pub fn push(&mut self, text: &[u8], is_last: bool) -> Result<PackedRows> {
        let text =
            str::from_utf8(text).map_err(|cause| Error::new("internal", cause.to_string()))?;
        let mut rows = self.0.push(text)?;
        if is_last {
            let last_rows = self.0.finish()?;
            try_reserve(&mut rows, last_rows.len())?;
            rows.extend(last_rows);
        }
        PackedRows::new(rows)
    }

    pub fn columns(&self) -> Vec<String> {
        self.0.columns().to_vec()
    }

    #[wasm_bindgen(unchecked_return_type = "DetectedFormat", js_name = detectedFormat)]
    pub fn detected_format(&self) -> Result<JsValue> {
        to_js(&self.0.detected_format())
    }
}

/// Rows, laid out as in events.ts.
#[wasm_bindgen(getter_with_clone)]
pub struct PackedRows {
    pub text: js_sys::JsString,
    pub lines: Uint32Array,
    pub widths: Uint32Array,
    pub kinds: Uint8Array,
    pub values: Float64Array,
}

impl PackedRows {
    fn new(rows: Vec<Row>) -> Result<Self> {
        let cells = || rows.iter().flat_map(|row| &row.cells);
        let byte_count =
            cells().map(|cell| if let Cell::Text(text) = cell { text.len() } else { 0 }).sum();
        ensure_available_for(&[(byte_count, 1), (cells().count(), 27), (rows.len(), 8)])?;
        let mut text = String::with_capacity(byte_count);
        let pack = |cell: &Cell| match cell {
            Cell::Empty => (0, 0.0),
            Cell::Text(cell_text) => {
                text.push_str(cell_text);
                (
                    1,
                    if cell_text.is_ascii() {
                        cell_text.len()
                    } else {
                        cell_text.encode_utf16().count()
                    } as f64,
                )
            }
            Cell::Number(number) => (2, *number),
            Cell::Boolean(value) => (3, f64::from(*value)),
        };
        let (kinds, values): (Vec<u8>, Vec<f64>) = cells().map(pack).unzip();
        let (lines, widths): (Vec<u32>, Vec<u32>) =
            rows.iter().map(|row| (row.line, row.cells.len() as u32)).unzip();
        Ok(Self {
            text: text.into(),
            lines: lines.as_slice().into(),
            widths: widths.as_slice().into(),
            kinds: kinds.as_slice().into(),
            values: values.as_slice().into(),
        })
    }
}

#[wasm_bindgen(js_name = needsVocabulary)]
pub fn needs_vocabulary(
    file: &str,
    start: &str,
    #[wasm_bindgen(unchecked_param_type = "ReadOptions")] options: JsValue,
) -> Result<bool> {
    Ok(readers::needs_vocabulary(file, start, &from_js(options)?))
}

#[wasm_bindgen(js_name = guessRoles, unchecked_return_type = "ColumnRoles")]
pub fn guess_roles(
    #[wasm_bindgen(unchecked_param_type = "ColumnSample[]")] columns: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Format | undefined")] format: JsValue,
) -> Result<JsValue> {
    to_js(&table::guess_roles(&from_js::<Vec<_>>(columns)?, from_js::<Option<Format>>(format)?))
}

#[wasm_bindgen(js_name = readSeeds, unchecked_return_type = "DictionaryCategory[]")]
pub fn read_seeds(
    file: &str,
    text: &str,
    #[wasm_bindgen(unchecked_param_type = "SeedFormat | undefined")] format: JsValue,
) -> Result<JsValue> {
    to_js(&readers::read_seeds(file, text, from_js(format)?)?)
}

/// The code of the language that a directory or file is named after.
#[wasm_bindgen(js_name = parseLanguageName)]
pub fn parse_language_name(name: &str) -> Option<String> {
    Language::from_name(name).map(|language| language.code().into())
}

/// Returns the indices of the `texts` that only say that there is no answer. `texts` is UTF-8, with
/// a zero byte between two texts.
#[wasm_bindgen(js_name = findNonAnswers)]
pub fn find_non_answers(texts: &[u8]) -> Vec<u32> {
    let is_non_answer = |text| str::from_utf8(text).is_ok_and(table::is_non_answer);
    let indexed = (0..).zip(texts.split(|&byte| byte == 0));
    indexed.filter_map(|(index, text)| is_non_answer(text).then_some(index)).collect()
}
