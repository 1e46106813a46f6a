//! Quantizes a sentence-transformers model.

use half::{bf16, f16};
use safetensors::{Dtype, SafeTensors};

use super::config::read_config;
use super::files::{self, ModelFiles};
use super::format::{Config, LayerNorm, LayerWeights, LinearWeights, PACKAGE_CONTAINER, Package};
use super::quantization::{QuantizedMatrix, TablePrecision};
use crate::error::{Error, Result};

/// Returns the bytes of a package. They depend only on the arguments.
pub fn pack_model(files: &ModelFiles, table_precision: TablePrecision) -> Result<Vec<u8>> {
    let (config, bert) = read_config(files)?;
    let mut tokenizer: serde_json::Value = files.parse_json(files::TOKENIZER)?;
    // A program that enables serde_json's `preserve_order` must write the same bytes.
    tokenizer.sort_all_objects();
    let tokenizer_json = tokenizer.to_string();
    drop(tokenizer);
    let tensors = SafeTensors::deserialize(files.get_bytes(files::WEIGHTS)?)
        .map_err(|error| Error::damaged(files::WEIGHTS, error))?;
    let reader = WeightReader { tensors, config, epsilon: bert.layer_norm_eps.unwrap_or(1e-12) };

    let mut token_embeddings = QuantizedMatrix::new(config.hidden_size);
    reader.for_each_row("embeddings.word_embeddings.weight", None, config.hidden_size, |row| {
        token_embeddings.push_row(row, table_precision);
    })?;
    let package = Package {
        config,
        tokenizer_json,
        token_embeddings,
        position_embeddings: reader.read_position_embeddings()?,
        embedding_norm: reader.read_layer_norm("embeddings")?,
        layers: (0..bert.num_hidden_layers)
            .map(|index| reader.read_layer(&format!("encoder.layer.{index}")))
            .collect::<Result<_>>()?,
    };
    Ok(PACKAGE_CONTAINER.write_value(&package))
}

struct WeightReader<'a> {
    tensors: SafeTensors<'a>,
    config: Config,
    epsilon: f32,
}

impl WeightReader<'_> {
    fn read_position_embeddings(&self) -> Result<Vec<f32>> {
        let Config { hidden_size, max_tokens, .. } = self.config;
        let token_type =
            self.read_rows("embeddings.token_type_embeddings.weight", 1, hidden_size)?;
        let positions =
            self.read_rows("embeddings.position_embeddings.weight", max_tokens, hidden_size)?;
        Ok(positions.iter().zip(token_type.iter().cycle()).map(|(a, b)| a + b).collect())
    }

    fn read_layer(&self, prefix: &str) -> Result<LayerWeights> {
        let Config { hidden_size, intermediate_size, .. } = self.config;
        let projections = ["attention.self.query", "attention.self.key", "attention.self.value"];
        Ok(LayerWeights {
            projections: self.read_linear(prefix, &projections, hidden_size, hidden_size)?,
            attention_output: self.read_linear(
                prefix,
                &["attention.output.dense"],
                hidden_size,
                hidden_size,
            )?,
            attention_norm: self.read_layer_norm(&format!("{prefix}.attention.output"))?,
            intermediate: self.read_linear(
                prefix,
                &["intermediate.dense"],
                intermediate_size,
                hidden_size,
            )?,
            output: self.read_linear(prefix, &["output.dense"], hidden_size, intermediate_size)?,
            output_norm: self.read_layer_norm(&format!("{prefix}.output"))?,
        })
    }

    /// Concatenates the outputs of the linear layers `names`.
    fn read_linear(
        &self,
        prefix: &str,
        names: &[&str],
        output_size: usize,
        input_size: usize,
    ) -> Result<LinearWeights> {
        let mut weights = QuantizedMatrix::new(input_size);
        let mut biases = Vec::new();
        for name in names {
            let weight_name = format!("{prefix}.{name}.weight");
            self.for_each_row(&weight_name, Some(output_size), input_size, |row| {
                weights.push_row(row, TablePrecision::EightBits);
            })?;
            biases.extend(self.read_rows(&format!("{prefix}.{name}.bias"), 1, output_size)?);
        }
        Ok(LinearWeights { weights, biases })
    }

    fn read_layer_norm(&self, prefix: &str) -> Result<LayerNorm> {
        let read = |name| {
            self.read_rows(&format!("{prefix}.LayerNorm.{name}"), 1, self.config.hidden_size)
        };
        Ok(LayerNorm { weights: read("weight")?, biases: read("bias")?, epsilon: self.epsilon })
    }

    fn read_rows(&self, name: &str, row_count: usize, column_count: usize) -> Result<Vec<f32>> {
        let mut values = Vec::new();
        self.for_each_row(name, Some(row_count), column_count, |row| values.extend(row))?;
        Ok(values)
    }

    /// Visits the first `row_count` rows of the tensor `name`, or all of them. A vector is one row.
    fn for_each_row(
        &self,
        name: &str,
        row_count: Option<usize>,
        column_count: usize,
        mut visit_row: impl FnMut(&[f32]),
    ) -> Result<()> {
        // A checkpoint that was saved with a task head has a prefix.
        let tensor = (self.tensors.tensor(name))
            .or_else(|_| self.tensors.tensor(&format!("bert.{name}")))
            .map_err(|_| Error::unsupported(format!("model.safetensors has no tensor {name}")))?;
        let (value_size, decode): (usize, fn(&[u8]) -> f32) = match tensor.dtype() {
            Dtype::F32 => (4, |bytes| f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])),
            Dtype::F16 => (2, |bytes| f16::from_le_bytes([bytes[0], bytes[1]]).to_f32()),
            Dtype::BF16 => (2, |bytes| bf16::from_le_bytes([bytes[0], bytes[1]]).to_f32()),
            dtype => {
                let cause = format!("{name} has the type {dtype}; expected F32, F16 or BF16");
                return Err(Error::unsupported(cause));
            }
        };
        let (shape, min_row_count) = (tensor.shape(), row_count.unwrap_or(1));
        let is_expected_shape = match *shape {
            [columns] => columns == column_count && min_row_count == 1,
            [rows, columns] => columns == column_count && rows >= min_row_count.max(1),
            _ => false,
        };
        if !is_expected_shape {
            return Err(Error::unsupported(format!(
                "{name} has the shape {shape:?}, but config.json needs [{min_row_count}, {column_count}]"
            )));
        }
        let mut row = Vec::new();
        let rows = tensor.data().chunks_exact(column_count * value_size);
        for bytes in rows.take(row_count.unwrap_or(usize::MAX)) {
            row.clear();
            row.extend(bytes.chunks_exact(value_size).map(decode));
            if !row.iter().all(|value| value.is_finite()) {
                return Err(Error::damaged(files::WEIGHTS, format!("{name} is not finite")));
            }
            visit_row(&row);
        }
        Ok(())
    }
}
