"""Writes the built-in encoders' full-precision embeddings of a few texts, for the library's tests.

pip install huggingface_hub numpy safetensors scipy "tokenizers<1"
python scripts/reference/embeddings.py > tests/library/fixtures/embeddings.json
"""

import base64
import json
import sys

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from scipy.special import ndtr, softmax
from tokenizers import Tokenizer

MODELS = {
    "english": ("sentence-transformers/all-MiniLM-L6-v2", 256),
    "multilingual": ("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 128),
}
HEAD_COUNT = 12
# Each is a text and the number of times that it is repeated.
TEXTS = [
    ("", 1),
    ("My card hasn't arrived yet, and it's been two weeks!", 1),
    ("Die Wartezeit beim Arzt war viel zu lang.", 1),
    ("NAÏVE Ångström façade, ＷＩＤＥ ﬁnal", 1),
    ("Поезд опоздал на два часа", 1),
    ("医院的等待时间太长了。", 1),
    ("soft\u00adhyphen\u200b, tab\there\r\nand \ufffd 🙂", 1),
    ("the [MASK] of </s> a word", 1),
    ("Farmers sow barley in spring and rye in autumn. ", 60),
    (" " * 3000 + "sailing boats ", 2),
]


def embed_tokens(tensors: dict[str, np.ndarray], token_ids: list[int]) -> np.ndarray:
    def apply_linear(inputs: np.ndarray, name: str) -> np.ndarray:
        return inputs @ tensors[name + ".weight"].T + tensors[name + ".bias"]

    def apply_norm(inputs: np.ndarray, name: str) -> np.ndarray:
        scores = (inputs - inputs.mean(-1, keepdims=True)) / inputs.std(-1, keepdims=True)
        return scores * tensors[name + ".LayerNorm.weight"] + tensors[name + ".LayerNorm.bias"]

    indices = {"word": token_ids, "position": list(range(len(token_ids))), "token_type": [0]}
    rows = (tensors[f"embeddings.{kind}_embeddings.weight"][ids] for kind, ids in indices.items())
    hidden = apply_norm(sum(rows, np.zeros(1)), "embeddings")
    layer_count = sum(name.endswith("intermediate.dense.bias") for name in tensors)
    head_shape = (len(token_ids), HEAD_COUNT, -1)
    for layer in (f"encoder.layer.{index}" for index in range(layer_count)):
        queries, keys, values = (
            apply_linear(hidden, f"{layer}.attention.self.{name}").reshape(head_shape)
            for name in ("query", "key", "value")
        )
        scores = np.einsum("qhd,khd->hqk", queries, keys) / np.sqrt(keys.shape[-1])
        context = np.einsum("hqk,khd->qhd", softmax(scores, axis=-1), values)
        hidden += apply_linear(context.reshape(hidden.shape), f"{layer}.attention.output.dense")
        hidden = apply_norm(hidden, f"{layer}.attention.output")
        intermediate = apply_linear(hidden, f"{layer}.intermediate.dense")
        hidden += apply_linear(intermediate * ndtr(intermediate), f"{layer}.output.dense")
        hidden = apply_norm(hidden, f"{layer}.output")
    return hidden.mean(axis=0)


def compute_embeddings(repository: str, max_tokens: int) -> list[str]:
    """Returns each text's embedding as signed bytes in base64, with an arbitrary scale."""
    tokenizer = Tokenizer.from_file(hf_hub_download(repository, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(max_tokens)
    tensors = load_file(hf_hub_download(repository, "model.safetensors"))
    rows = [embed_tokens(tensors, tokenizer.encode(text * count).ids) for text, count in TEXTS]
    codes = [np.round(row * 127 / np.abs(row).max()).astype(np.int8) for row in rows]
    return [base64.b64encode(row.tobytes()).decode() for row in codes]


if __name__ == "__main__":
    embeddings = {name: compute_embeddings(*model) for name, model in MODELS.items()}
    json.dump({"texts": TEXTS, **embeddings}, sys.stdout, indent=1)
