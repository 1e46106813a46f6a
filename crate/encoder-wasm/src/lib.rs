//! The bindings between JavaScript and `polytopic-encoder`. They convert and delegate.

use polytopic_encoder::{self as encoder, Sample, Sequence, TablePrecision};
use polytopic_wasm_runtime::create_error;
use wasm_bindgen::prelude::*;
pub use wasm_bindgen_rayon::init_thread_pool;

type Result<T> = std::result::Result<T, JsValue>;

fn convert_error(error: encoder::Error) -> JsValue {
    create_error(error.code(), &error.to_string())
}

/// The files of a sentence-transformers model.
#[wasm_bindgen]
#[derive(Default)]
pub struct ModelFiles(encoder::ModelFiles);

#[wasm_bindgen]
impl ModelFiles {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[wasm_bindgen(js_name = listPaths)]
    pub fn list_paths() -> Vec<String> {
        encoder::ModelFiles::PATHS.map(String::from).into()
    }

    pub fn insert(&mut self, path: &str, bytes: Vec<u8>) {
        self.0.insert(path, bytes);
    }

    /// Quantizes the model, and frees the files.
    pub fn pack(self, has_four_bit_table: bool) -> Result<Vec<u8>> {
        let precision =
            if has_four_bit_table { TablePrecision::FourBits } else { TablePrecision::EightBits };
        encoder::pack_model(&self.0, precision).map_err(convert_error)
    }
}

#[wasm_bindgen]
pub struct Encoder(encoder::Encoder);

#[wasm_bindgen]
impl Encoder {
    #[wasm_bindgen(constructor)]
    pub fn new(package_bytes: &[u8]) -> Result<Self> {
        encoder::Encoder::load(package_bytes).map(Self).map_err(convert_error)
    }

    #[wasm_bindgen(getter)]
    pub fn name(&self) -> String {
        self.0.name()
    }

    #[wasm_bindgen(getter)]
    pub fn columns(&self) -> usize {
        self.0.column_count()
    }

    #[wasm_bindgen(getter, js_name = maxTokens)]
    pub fn max_tokens(&self) -> usize {
        self.0.max_tokens()
    }

    /// Without `is_limited`, `texts` is ignored.
    #[wasm_bindgen(js_name = saveCache)]
    pub fn save_cache(&self, texts: &TokenizedTexts, is_limited: bool) -> Vec<u8> {
        self.0.save_cache(is_limited.then_some(&texts.0))
    }

    #[wasm_bindgen(js_name = loadCache)]
    pub fn load_cache(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.load_cache(bytes).map_err(convert_error)
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct TokenizedTexts(Vec<Sequence>);

#[wasm_bindgen]
impl TokenizedTexts {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn append(&mut self, encoder: &Encoder, texts: Vec<String>) -> Result<()> {
        self.0.extend(encoder.0.tokenize_texts(&texts).map_err(convert_error)?);
        Ok(())
    }
}

#[wasm_bindgen]
pub struct EncodingJob {
    job: encoder::EncodingJob,
}

#[wasm_bindgen]
impl EncodingJob {
    /// Empties `texts`. Without `sample_size` the sample is automatic, and `Infinity` is all texts.
    #[wasm_bindgen(constructor)]
    pub fn new(
        encoder: &Encoder,
        texts: &mut TokenizedTexts,
        sample_size: Option<f64>,
    ) -> Result<Self> {
        let sample = sample_size.map_or(Sample::Automatic, |size| Sample::Count(size as usize));
        let job = encoder::EncodingJob::new(&encoder.0, std::mem::take(&mut texts.0), sample);
        Ok(Self { job: job.map_err(convert_error)? })
    }

    #[wasm_bindgen(js_name = runStep)]
    pub fn run_step(&mut self, encoder: &mut Encoder) {
        self.job.run_step(&mut encoder.0);
    }

    #[wasm_bindgen(getter)]
    pub fn finished(&self) -> bool {
        self.job.is_finished()
    }

    #[wasm_bindgen(getter, js_name = encodedTokens)]
    pub fn encoded_tokens(&self) -> usize {
        self.job.progress().encoded_tokens
    }

    #[wasm_bindgen(getter, js_name = totalTokens)]
    pub fn total_tokens(&self) -> usize {
        self.job.progress().total_tokens
    }

    #[wasm_bindgen(js_name = copyValues)]
    pub fn copy_values(&self) -> js_sys::Float32Array {
        self.job.values().into()
    }

    #[wasm_bindgen(js_name = listPredicted)]
    pub fn list_predicted(&self) -> Vec<u8> {
        self.job.list_predicted().map(u8::from).collect()
    }
}
