//! The layers, from token ids to pooled embeddings.

use std::ops::Range;

use wide::f32x8;

use super::attention::AttentionScratch;
use super::elementwise::{LANE_COUNT, apply_layer_norm, compute_gelu};
use super::linear::Linear;
use crate::package::{Config, LayerNorm, LayerWeights, Package, Pooling, QuantizedMatrix};
use crate::vectors::scale_to_unit_length;

pub struct Transformer {
    pub config: Config,
    pub token_embeddings: QuantizedMatrix,
    position_embeddings: Vec<f32>,
    embedding_norm: LayerNorm,
    layers: Vec<Layer>,
}

struct Layer {
    projections: Linear,
    attention_output: Linear,
    attention_norm: LayerNorm,
    intermediate: Linear,
    output: Linear,
    output_norm: LayerNorm,
}

impl Transformer {
    pub fn new(package: Package) -> Self {
        Self {
            config: package.config,
            token_embeddings: package.token_embeddings,
            position_embeddings: package.position_embeddings,
            embedding_norm: package.embedding_norm,
            layers: package.layers.into_iter().map(Layer::new).collect(),
        }
    }

    /// Returns an embedding of length 1 for each sequence of token ids. None may be empty.
    pub fn embed_sequences(&self, sequences: &[&[u32]]) -> Vec<Vec<f32>> {
        let mut token_count = 0;
        let token_ranges: Vec<_> = (sequences.iter())
            .map(|token_ids| {
                token_count += token_ids.len();
                token_count - token_ids.len()..token_count
            })
            .collect();
        let mut hidden = self.embed_tokens(sequences, token_count);
        let mut projections = vec![f32x8::ZERO; 3 * hidden.len()];
        let mut context = vec![f32x8::ZERO; hidden.len()];
        for layer in &self.layers {
            layer.apply(&self.config, &token_ranges, &mut hidden, &mut projections, &mut context);
        }
        token_ranges.into_iter().map(|tokens| self.pool_tokens(&hidden, tokens)).collect()
    }

    fn embed_tokens(&self, sequences: &[&[u32]], token_count: usize) -> Vec<f32x8> {
        let hidden_size = self.config.hidden_size;
        let mut hidden = vec![f32x8::ZERO; token_count.div_ceil(LANE_COUNT) * hidden_size];
        let mut embedding = vec![0.0; hidden_size];
        let positions = self.position_embeddings.chunks_exact(hidden_size);
        let tokens = sequences.iter().flat_map(|token_ids| token_ids.iter().zip(positions.clone()));
        for (token_index, (&token_id, position_embedding)) in tokens.enumerate() {
            embedding.copy_from_slice(position_embedding);
            self.token_embeddings.add_row(token_id as usize, 1.0, &mut embedding);
            let block = &mut hidden[token_index / LANE_COUNT * hidden_size..];
            for (feature, &value) in block.iter_mut().zip(&embedding) {
                feature.as_mut_array()[token_index % LANE_COUNT] = value;
            }
        }
        for block in hidden.chunks_exact_mut(hidden_size) {
            apply_layer_norm(block, &self.embedding_norm);
        }
        hidden
    }

    fn pool_tokens(&self, hidden: &[f32x8], tokens: Range<usize>) -> Vec<f32> {
        let pooled_count = match self.config.pooling {
            Pooling::Mean => tokens.len(),
            Pooling::FirstToken => 1,
        };
        let mut embedding = vec![0.0; self.config.hidden_size];
        for token_index in tokens.take(pooled_count) {
            let block = &hidden[token_index / LANE_COUNT * embedding.len()..];
            for (sum, feature) in embedding.iter_mut().zip(block) {
                *sum += feature.as_array()[token_index % LANE_COUNT];
            }
        }
        scale_to_unit_length(&mut embedding);
        embedding
    }
}

impl Layer {
    fn new(weights: LayerWeights) -> Self {
        Self {
            projections: Linear::new(&weights.projections),
            attention_output: Linear::new(&weights.attention_output),
            attention_norm: weights.attention_norm,
            intermediate: Linear::new(&weights.intermediate),
            output: Linear::new(&weights.output),
            output_norm: weights.output_norm,
        }
    }

    /// Updates `hidden`. `projections` and `context` are scratch space.
    fn apply(
        &self,
        config: &Config,
        token_ranges: &[Range<usize>],
        hidden: &mut [f32x8],
        projections: &mut [f32x8],
        context: &mut [f32x8],
    ) {
        let size = config.hidden_size;
        let codes = &mut Vec::with_capacity(config.intermediate_size / 2);
        for (block, outputs) in
            hidden.chunks_exact(size).zip(projections.chunks_exact_mut(3 * size))
        {
            self.projections.apply(block, codes, outputs, |output, value| *output = value);
        }
        let mut attention = AttentionScratch::default();
        for tokens in token_ranges {
            attention.attend(config, tokens.clone(), projections, context);
        }
        let add_residual = |output: &mut f32x8, value| *output += value;
        let store_gelu = |output: &mut f32x8, value| *output = compute_gelu(value);
        let mut intermediate = vec![f32x8::ZERO; config.intermediate_size];
        for (block, context) in hidden.chunks_exact_mut(size).zip(context.chunks_exact(size)) {
            self.attention_output.apply(context, codes, block, add_residual);
            apply_layer_norm(block, &self.attention_norm);
            self.intermediate.apply(block, codes, &mut intermediate, store_gelu);
            self.output.apply(&intermediate, codes, block, add_residual);
            apply_layer_norm(block, &self.output_norm);
        }
    }
}
