"""Writes one pass of scikit-learn's variational LDA, for the mean-field tests to match.

pip install scikit-learn
python scripts/reference/mean_field.py > crate/core/tests/training/mean_field.json
"""

import json

import numpy as np
from scipy.special import digamma
from sklearn.decomposition import LatentDirichletAllocation

TOPICS, WORDS, DOCUMENTS = 5, 30, 20
ALPHA, ETA, ITERATIONS = 0.25, 0.125, 12


def main() -> None:
    random = np.random.default_rng(1)
    documents = [random.integers(WORDS, size=random.integers(1, 50)) for _ in range(DOCUMENTS)]
    counts = np.array([np.bincount(words, minlength=WORDS) for words in documents], float)
    start = ETA + random.gamma(0.6, 8, (TOPICS, WORDS)).round(3)

    model = LatentDirichletAllocation(
        TOPICS,
        doc_topic_prior=ALPHA,
        topic_word_prior=ETA,
        max_doc_update_iter=ITERATIONS,
        mean_change_tol=0,
    )
    model._init_latent_vars(WORDS)
    model.components_ = start
    model.exp_dirichlet_component_ = np.exp(digamma(start) - digamma(start.sum(1, keepdims=True)))
    # Without a random start, every γ begins at 1.
    gamma, statistics = model._e_step(counts, cal_sstats=True, random_init=False)

    reference = {
        "alpha": ALPHA,
        "eta": ETA,
        "iterations": ITERATIONS,
        "documents": [words.tolist() for words in documents],
        "lambda": start.T.round(3).tolist(),
        "next_lambda": (ETA + statistics).T.round(7).tolist(),
        "gamma": gamma.round(7).tolist(),
        "bound": model._approx_bound(counts, gamma, sub_sampling=False),
    }
    print(json.dumps(reference))


if __name__ == "__main__":
    main()
