"""Trains the native peers, and scores them and Polytopic by one method.

    peers.py split FOLDER       splits FOLDER/a.json into training and test tokens
    peers.py race FOLDER PLOT   prints the figures, and draws perplexity against time

A test document's topic mix is fitted to every other one of its tokens, and predicts the rest. The
scorer sees only each tool's topics, so no tool gains from its own inference.
"""

import base64
import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import tomotopy
import topica
from gensim.corpora import Dictionary
from gensim.models import LdaMulticore
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer

TOPICS = 50
CORES = os.cpu_count() or 1
Tokens = list[list[str]]
Curve = Iterator[tuple[float, list[str], np.ndarray]]  # seconds, words, topics × words


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def split(folder: Path) -> None:
    texts = [row["text"] for row in json.loads((folder / "a.json").read_text("utf-8"))]
    vectorizer = CountVectorizer(stop_words="english", token_pattern=r"[^\W\d_]{3,}", min_df=5)
    words = vectorizer.fit([text for row, text in enumerate(texts) if row % 10]).vocabulary_
    analyse = vectorizer.build_analyzer()
    tokens = [[word for word in analyse(text) if word in words] for text in texts]
    training = [document for row, document in enumerate(tokens) if row % 10 and document]
    test = [document for document in tokens[::10] if len(document) > 1]
    unseen = [test[row % len(test)] for row in range(10_000)]
    parts = {"topics": TOPICS, "texts": texts, "training": training, "test": test, "unseen": unseen}
    parts["halves"] = [document[::2] for document in test]
    (folder / "split.json").write_text(json.dumps(parts))


def perplexity(test: Tokens, words: list[str], topics: np.ndarray) -> float:
    column = {word: at for at, word in enumerate(words)}
    topics = np.maximum(topics, 1e-30).astype(float)
    word_topics = (topics / topics.sum(1, keepdims=True)).T
    logs = []
    for document in test:
        rows = word_topics[[column[word] for word in document]]
        seen, shares = rows[::2], np.zeros_like(rows[::2])
        for _ in range(30):
            update = seen * (shares.sum(0) - shares + 0.05)
            shares = (shares + update / update.sum(1, keepdims=True)) / 2
        mix = shares.sum(0) + 0.05
        logs.append(np.log(rows[1::2] @ (mix / mix.sum())))
    return float(np.exp(-np.concatenate(logs).mean()))


def own_perplexity(test: Tokens, words: list[str], topics: np.ndarray, mixes: np.ndarray) -> float:
    """From mixes that a tool inferred itself, from the same halves."""
    column = {word: at for at, word in enumerate(words)}
    logs = [
        np.log(mix @ topics[:, [column[word] for word in document[1::2]]])
        for document, mix in zip(test, mixes)
    ]
    return float(np.exp(-np.concatenate(logs).mean()))


def decoded(text: str) -> np.ndarray:
    return np.frombuffer(base64.b64decode(text), "<f4")


def run_topica(training: Tokens) -> Curve:
    for sweeps in (50, 100, 200, 400):
        model = topica.LDA(TOPICS, seed=1, num_threads=CORES, optimize_interval=10, burn_in=20)
        options = {"sample_interval": 5, "keep_theta_draws": False, "progress": False}
        seconds = timed(partial(model.fit, training, iters=sweeps, **options))
        yield seconds, list(model.vocabulary), np.array(model.topic_word)


def run_tomotopy(training: Tokens, model: tomotopy.LDAModel) -> Curve:
    for document in training:
        model.add_doc(document)
    seconds = 0.0
    for sweeps in (50, 50, 100, 200, 400):
        seconds += timed(partial(model.train, sweeps, workers=CORES))
        topics = np.array([model.get_topic_word_dist(topic) for topic in range(TOPICS)])
        yield seconds, list(model.used_vocabs), topics


def run_gensim(training: Tokens) -> Curve:
    words = Dictionary(training)
    bags = [words.doc2bow(document) for document in training]
    model = LdaMulticore(None, TOPICS, words, CORES, passes=2, random_state=1, eval_every=None)
    seconds = 0.0
    for _ in range(3):
        seconds += timed(lambda: model.update(bags))
        yield seconds, [words[at] for at in range(len(words))], model.get_topics()


def run_scikit_learn(training: Tokens) -> Curve:
    vectorizer = CountVectorizer(analyzer=list)
    counts = vectorizer.fit_transform(training)
    for passes in (3, 10):
        model = LatentDirichletAllocation(TOPICS, max_iter=passes, n_jobs=CORES, random_state=1)
        seconds = timed(partial(model.fit, counts))
        yield seconds, list(vectorizer.get_feature_names_out()), model.components_


def polytopic_curve(runs: list[dict], method: str) -> Curve:
    for run in (run for run in runs if run["method"] == method):
        yield run["seconds"], run["words"], decoded(run["topics"]).reshape(TOPICS, -1)


def race(folder: Path, plot: Path) -> None:
    parts = json.loads((folder / "split.json").read_text())
    ours = json.loads((folder / "polytopic.json").read_text("utf-8"))
    training, sampler = parts["training"], tomotopy.LDAModel(k=TOPICS, seed=1)
    curves = {
        "Polytopic": polytopic_curve(ours["runs"], "collapsed"),
        "Polytopic, mean-field": polytopic_curve(ours["runs"], "mean-field"),
        "topica": run_topica(training),
        "tomotopy": run_tomotopy(training, sampler),
        "gensim": run_gensim(training),
        "scikit-learn": run_scikit_learn(training),
    }
    figure, axes = plt.subplots(figsize=(7.5, 4.2), layout="constrained")
    print(f"\n{len(training)} documents, {sum(map(len, training))} tokens: seconds → perplexity")
    for (name, curve), marker in zip(curves.items(), "os^vDP"):
        points = [(seconds, perplexity(parts["test"], *topics)) for seconds, *topics in curve]
        print(f"{name}:", ", ".join(f"{seconds:.2f} → {score:.0f}" for seconds, score in points))
        axes.plot(*zip(*points), marker=marker, label=name)
    axes.set(xscale="log", xlabel="Seconds", ylabel="Held-out perplexity (lower is better)")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.legend(frameon=False)
    with plt.rc_context({"svg.fonttype": "none", "svg.hashsalt": "polytopic"}):
        figure.savefig(plot, metadata={"Date": None})

    theirs = timed(lambda: CountVectorizer(stop_words="english").fit_transform(parts["texts"]))
    print(f"Text to corpus: {ours['tokenising']:.2f} s; CountVectorizer {theirs:.2f} s")
    unseen = [sampler.make_doc(document) for document in parts["unseen"]]
    theirs = timed(lambda: sampler.infer(unseen, workers=CORES))
    default = [run for run in ours["runs"] if run["method"] == "collapsed"][-1]
    print(f"Inference on 10,000 documents: {default['inference']:.2f} s; tomotopy {theirs:.2f} s")
    topics, mixes = decoded(default["topics"]), decoded(default["mixes"]).reshape(-1, TOPICS)
    own = own_perplexity(parts["test"], default["words"], topics.reshape(TOPICS, -1), mixes)
    topics = np.array([sampler.get_topic_word_dist(topic) for topic in range(TOPICS)])
    mixes, _ = sampler.infer([sampler.make_doc(half) for half in parts["halves"]], workers=CORES)
    theirs = own_perplexity(parts["test"], list(sampler.used_vocabs), topics, np.array(mixes))
    print(f"Perplexity by each tool's own inference: {own:.0f}; tomotopy {theirs:.0f}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["split", folder]:
            split(Path(folder))
        case ["race", folder, plot]:
            race(Path(folder), Path(plot))
        case _:
            sys.exit(__doc__)
