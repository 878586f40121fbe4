"""What the survey measures: for each feature, a job whose input grows with a scale."""

import functools
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Literal

import generators
from oracle import Policy

# The sizes at scale 1. A feature grows in its rules or in its rows, and keeps the other fixed.
RULES = 10
ROWS = 1000
FIXED_RULES = 20
FIXED_ROWS = 2000
# With fewer for each rule, a repair would be probed question by question, which is another job.
TESTS_PER_RULE = 20
FEWEST_TESTS = 2000


@dataclass
class Job:
    """A command, with files in the roles that the command line gives them."""

    command: Literal["revise", "check", "diff", "eval", "convert"]
    rules: Path
    other: Path | None = None  # The target, or the second file of a diff.
    examples: Path | None = None
    records: Path | None = None
    must: Path | None = None
    oracle: Path | None = None  # A policy, as JSON.
    to: str = ""

    @property
    def output(self) -> Path:
        """Where a repair goes."""
        return self.rules.with_stem("revised")

    @property
    def exact_result(self) -> Path | None:
        """The right rules, if the oracle tells enough to find them. Tables leave limits open."""
        can_find = self.command == "revise" and (self.other or self.tests)
        return self.rules.with_stem("right") if can_find else None

    @property
    def tests(self) -> int | None:
        if not self.oracle or self.records:
            return None
        return max(FEWEST_TESTS, TESTS_PER_RULE * sum(map(len, self.policy.values())))

    @functools.cached_property
    def policy(self) -> Policy:
        assert self.oracle
        policy: Policy = json.loads(self.oracle.read_text())
        return policy


class Files:
    """Writes the files of one policy into a folder, as they are asked for."""

    def __init__(self, folder: Path, seed: int, rules: int, rows: int) -> None:
        self._folder = folder
        self._random = Random(seed)
        self._rules = rules
        self._rows = rows
        self._right = generators.policy(rules, self._random)
        self._draft = generators.with_mistakes(self._right, self._random)

    def _write(self, name: str, content: str | bytes) -> Path:
        path = self._folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def pair(self, extension: str = "rules") -> tuple[Path, Path]:
        """The draft and the right rules. Formats without numbers get rules of their own kind."""
        if extension in ("rules", "dmn"):
            write = generators.as_rules if extension == "rules" else generators.as_dmn
            pair = generators.Pair(write(self._draft), write(self._right))
        else:
            pair = getattr(generators, extension)(self._rules, self._random)
        return (
            self._write(f"draft.{extension}", pair.draft),
            self._write(f"right.{extension}", pair.right),
        )

    def draft(self, extension: str = "rules") -> Path:
        return self.pair(extension)[0]

    def oracle(self) -> Path:
        return self._write("policy.json", json.dumps(self._right))

    def records(self) -> Path:
        rows = generators.records(self._rows, self._right, self._random)
        return self._write("records.csv", generators.as_csv(rows))

    def examples(self, extension: str = "csv") -> Path:
        rows = generators.records(self._rows, self._right, self._random)
        write = getattr(generators, f"as_{extension}")
        return self._write(f"examples.{extension}", write(generators.labelled(rows, self._right)))

    def complaint(self) -> Path:
        """One case that the draft gets wrong."""
        while True:
            rows = generators.records(1, self._right, self._random)
            wanted = generators.labelled(rows, self._right)
            if wanted != generators.labelled(rows, self._draft):
                return self._write("complaint.csv", generators.as_csv(wanted))


@dataclass
class Feature:
    name: str
    grows: Literal["rules", "rows"]
    describe: Callable[[Files], Job]

    def job(self, folder: Path, seed: int, scale: int) -> Job:
        if self.grows == "rules":
            return self.describe(Files(folder, seed, RULES * scale, FIXED_ROWS))
        return self.describe(Files(folder, seed, FIXED_RULES, ROWS * scale))


def _of_rule_format(extension: str) -> list[Feature]:
    to = "dmn" if extension == "rules" else "rules"
    return [
        Feature(f"target-{extension}", "rules", lambda f: Job("revise", *f.pair(extension))),
        Feature(f"diff-{extension}", "rules", lambda f: Job("diff", *f.pair(extension))),
        Feature(
            f"convert-{extension}", "rules", lambda f: Job("convert", f.draft(extension), to=to)
        ),
    ]


def _of_table_format(extension: str) -> Feature:
    return Feature(
        f"check-{extension}", "rows",
        lambda f: Job("check", f.draft(), examples=f.examples(extension)),
    )


def _records(files: Files) -> Job:
    return Job("revise", files.draft(), records=files.records(), oracle=files.oracle())


def _fit(files: Files) -> Job:
    return Job("revise", files.draft(), examples=files.examples())


FEATURES = [
    Feature("program", "rules", lambda f: Job("revise", f.draft(), oracle=f.oracle())),
    Feature("records-by-rules", "rules", _records),
    Feature("records-by-rows", "rows", _records),
    Feature("fit-by-rules", "rules", _fit),
    Feature("fit-by-rows", "rows", _fit),
    Feature("must", "rules", lambda f: Job("revise", f.draft(), must=f.complaint())),
    Feature("check-program", "rules", lambda f: Job("check", f.draft(), oracle=f.oracle())),
    *map(_of_table_format, ["csv", "jsonl", "xlsx"]),
    Feature("eval-by-rules", "rules", lambda f: Job("eval", f.draft(), records=f.records())),
    Feature("eval-by-rows", "rows", lambda f: Job("eval", f.draft(), records=f.records())),
    Feature("diff-records", "rows", lambda f: Job("diff", *f.pair(), records=f.records())),
    *(
        feature
        for extension in ["rules", "dmn", "dimacs", "bnet", "prolog"]
        for feature in _of_rule_format(extension)
    ),
]
