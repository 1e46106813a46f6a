#!/usr/bin/env python3
"""Trains a Polytopic model on Spark, as the map, reduce and driver of Zhai et al. 2012.

    spark-submit scripts/spark/train.py --work /mnt/common/job --output news.model \\
        news.csv --topics 100

Spark schedules, reduces in a tree and retries. The `polytopic` command does all the maths, and
takes every argument that is not listed here. Running the job again resumes it.
"""

import argparse
import json
import shutil
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pyspark import SparkConf, SparkContext, TaskContext


class StepError(Exception):
    """A step of the command failed. The message is the command's own."""


@dataclass(frozen=True)
class Job:
    command: str
    work: str

    def run_step(self, name: str, *arguments: str, stdin: bytes = b"") -> bytes:
        task = TaskContext.get()
        threads = ["--threads", str(task.cpus())] if task else []
        command_line = [self.command, "step", name, "--work", self.work, *threads, *arguments]
        process = subprocess.run(command_line, input=stdin, capture_output=True, check=False)
        if process.returncode != 0:
            cause = process.stderr.decode(errors="replace").strip()
            raise StepError(cause or f"polytopic step {name} ended with {process.returncode}")
        sys.stderr.write(process.stderr.decode(errors="replace"))
        return process.stdout

    def map(self, shards: Iterable[int], next_pass: int) -> list[bytes]:
        """One process takes all of a partition's shards, and combines their statistics."""
        return [self.run_step("map", "--pass", str(next_pass), *map(str, shards))]

    def reduce(self, left: bytes, right: bytes) -> bytes:
        return self.run_step("reduce", stdin=left + right)


def train(spark: SparkContext, job: Job, status: dict, partitions: int | None) -> None:
    while not status["finished"]:
        # Asked in every pass, because executors come and go.
        slots = spark.defaultParallelism // int(spark.getConf().get("spark.task.cpus", "1"))
        count = max(1, min(partitions or slots, status["shards"]))
        shards, next_pass = spark.parallelize(range(status["shards"]), count), status["pass"] + 1
        mapped = shards.mapPartitions(lambda part, number=next_pass: job.map(part, number))
        status = json.loads(job.run_step("drive", stdin=mapped.treeReduce(job.reduce)))
        print(json.dumps(status), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("--work", required=True, help="a directory at one path on every node")
    parser.add_argument("-o", "--output", required=True, help="the model file to write")
    parser.add_argument("--force", action="store_true", help="replace a file of another kind")
    parser.add_argument("--command", default="polytopic", help="its path, the same on every node")
    parser.add_argument("--partitions", type=int, help="map tasks in a pass; one a core by default")
    options, forwarded_arguments = parser.parse_known_args()
    if not (command := shutil.which(options.command)):
        sys.exit(f"error: can't run {options.command}; install it, or give --command")
    job = Job(str(Path(command).absolute()), str(Path(options.work).absolute()))
    output = ["--output", options.output, *(["--force"] if options.force else [])]
    try:
        status = json.loads(job.run_step("prepare", *output, *forwarded_arguments))
        with SparkContext(conf=SparkConf().setAppName("Polytopic")) as spark:
            train(spark, job, status, options.partitions)
        job.run_step("finish", *output)
    except StepError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
