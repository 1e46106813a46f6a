"""Runs the job on a local cluster of two executors, on loopback. scripts/spark/test.sh sets it up."""

import json
import os
import random
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import pyspark

HERE = Path(__file__).parent
COMMAND = str(Path(os.environ["POLYTOPIC"]).absolute())
PASSES = 4

# Stands in for the command. In the second pass, it kills the executor that called it, once.
FAULT_INJECTOR = """#!{python}
import os, pathlib, subprocess, sys
import psutil
if sys.argv[2] == "map" and sys.argv[sys.argv.index("--pass") + 1] == "2" and sys.argv[-1] == "{last}":
    if not (mark := pathlib.Path(__file__).with_name("killed")).exists():
        mark.touch()
        subprocess.run([{command!r}, *sys.argv[1:]], stdout=subprocess.DEVNULL)
        parents = psutil.Process().parents()
        next(p for p in parents if "CoarseGrainedExecutorBackend" in " ".join(p.cmdline())).kill()
        sys.exit(1)
os.execv({command!r}, [{command!r}, *sys.argv[1:]])
"""


def write_corpus(path: Path) -> None:
    """Mr. LDA's polylingual format: five themes in two languages, in enough text for three shards."""
    generator = random.Random(1)
    with path.open("w") as file:
        for row in range(6000):
            themes = generator.sample("abcde", 2)
            sides = [
                " ".join(
                    f"{side}{generator.choice(themes)}{generator.choice('fghijklmnop')}"
                    for _ in range(70)
                )
                for side in ("en", "fr")
            ]
            sides[0] += " zelinka" * 3 if row == 7 else ""
            print(f"title{row}", sides[0], sides[1] if row % 4 else "null", sep="\t", file=file)


def run_polytopic(*arguments: object) -> str:
    line = [COMMAND, *map(str, arguments)]
    return subprocess.run(line, check=True, stdout=subprocess.PIPE, text=True).stdout


def read_topic_words(model: Path) -> dict[tuple[str, str], float]:
    topics = json.loads(run_polytopic("topics", model, "--json", "--words", 1000))
    return {(t["label"], w["word"]): w["probability"] for t in topics for w in t["words"]}


def submit(*arguments: object) -> subprocess.CompletedProcess[str]:
    home = Path(pyspark.__file__).parent
    environment = os.environ | {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_SCALA_VERSION": "2.13",
        "PYSPARK_PYTHON": sys.executable,
    }
    cluster = ["--master", "local-cluster[2,1,1024]", "--conf", "spark.ui.enabled=false"]
    line = [home / "bin/spark-submit", *cluster, HERE / "train.py", *arguments]
    return subprocess.run(
        list(map(str, line)),
        env=environment,
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
    )


class SparkJob(unittest.TestCase):
    def setUp(self) -> None:
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_matches_one_machine_though_an_executor_is_killed(self) -> None:
        corpus, prior, injector = (
            self.directory / name for name in ("corpus", "prior", "injector")
        )
        write_corpus(corpus)
        prior.write_text("enaf enag\nfrbf\n")
        injector.write_text(FAULT_INJECTOR.format(python=sys.executable, command=COMMAND, last=2))
        injector.chmod(0o755)
        job = [corpus, "--format", "mr-lda", "--languages", "en,fr", "--seed-words", prior]
        job += ["--min-documents", 1]
        job += ["--topics", 5, "--max-passes", PASSES, "--without-words", "enbp"]
        alone, cluster = self.directory / "alone.model", self.directory / "cluster.model"

        run_polytopic("train", "--stream", "-o", alone, *job)
        process = submit(
            "--work", self.directory / "work", "--command", injector, "-o", cluster, *job
        )

        self.assertEqual(process.returncode, 0, process.stdout + process.stderr)
        self.assertTrue((self.directory / "killed").exists())
        self.assertIn("Lost executor", process.stdout + process.stderr)
        expected, found = read_topic_words(alone), read_topic_words(cluster)
        self.assertEqual(found.keys(), expected.keys())
        self.assertLess(max(abs(found[cell] - expected[cell]) for cell in expected), 1e-5)
        self.assertIn("left out 2 of", process.stdout + process.stderr)
        self.assertIn(b"enbo", cluster.read_bytes())
        self.assertNotRegex(cluster.read_bytes(), b"enbp|zelinka")
        seeded = json.loads(run_polytopic("topics", cluster, "--json"))[0]["words"]
        self.assertEqual({word["word"][:3] for word in seeded}, {"ena", "fra"})

    def test_bad_input_gives_the_cause_and_keeps_the_old_model(self) -> None:
        model = self.directory / "old.model"
        model.write_text("old")
        process = submit(
            "--work", self.directory / "work", "--command", COMMAND, "-o", model, "absent.csv"
        )
        self.assertNotEqual(process.returncode, 0)
        self.assertIn("error: can't read absent.csv", process.stdout + process.stderr)
        self.assertEqual(model.read_text(), "old")


if __name__ == "__main__":
    unittest.main()
