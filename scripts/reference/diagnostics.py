"""Writes the values that gensim and pyLDAvis give for a small random model, for the core's tests.

pip install gensim pyLDAvis
python scripts/reference/diagnostics.py > crate/core/tests/fixtures/diagnostics.json
"""

import json
import sys

import numpy as np
import pyLDAvis
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from scipy.stats import entropy

TOPICS, WORDS, DOCUMENTS, LENGTH = 5, 80, 60, 25


def coherence(measure: str, top: list[list[str]], texts: list[list[str]]) -> list[float]:
    # A window longer than any text makes gensim's NPMI count whole documents.
    model = CoherenceModel(
        topics=top,
        texts=texts,
        dictionary=Dictionary(texts),
        coherence=measure,
        window_size=LENGTH + 1,
        topn=10,
        processes=1,
    )
    return [float(value) for value in model.get_coherence_per_topic()]


def main() -> None:
    random = np.random.default_rng(1)
    vocabulary = [f"w{word}" for word in range(WORDS)]
    topics = random.dirichlet(np.full(WORDS, 0.2), TOPICS) + 1e-4
    topics = (topics / topics.sum(1, keepdims=True)).round(8)
    shares = random.dirichlet(np.linspace(0.1, 0.5, TOPICS), DOCUMENTS)
    mixes = shares @ topics
    ids = [random.choice(WORDS, LENGTH, p=mix / mix.sum()).tolist() for mix in mixes]
    texts = [[vocabulary[word] for word in document] for document in ids]
    top = [[vocabulary[word] for word in np.argsort(-topic)[:10]] for topic in topics]
    lengths = np.full(DOCUMENTS, LENGTH)
    prepared = pyLDAvis.prepare(
        topics, shares, lengths, vocabulary, mixes.sum(0), sort_topics=False, n_jobs=1
    )
    table = prepared.topic_info
    reference = {
        "topics": topics.tolist(),
        "tokens": (lengths @ shares).tolist(),
        "documents": ids,
        "umass": coherence("u_mass", top, texts),
        "npmi": coherence("c_npmi", top, texts),
        "entropy": entropy(topics, axis=1).tolist(),
        "relevant": {
            str(weight): [
                prepared.sorted_terms(topic + 1, weight).Term[:10].tolist()
                for topic in range(TOPICS)
            ]
            for weight in (0.3, 0.6, 1.0)
        },
        "salient": table[table.Category == "Default"].Term.tolist(),
        "map": prepared.topic_coordinates[["x", "y"]].to_numpy().real.tolist(),
    }
    json.dump(reference, sys.stdout, separators=(",", ":"))


if __name__ == "__main__":
    main()
