"""An oracle program for examples/cup.rules that judges rules too, and can be told to misbehave."""

import argparse
import json
import os
import subprocess
import sys
from typing import Any


def is_cup(case: dict[str, bool]) -> bool:
    holding = {name for name, value in case.items() if value}
    graspable = "has_handle" in holding or {"narrow", "insulating"} <= holding
    return graspable and {"has_bottom", "flat_bottom", "light", "hollow", "opens_upward"} <= holding


def judge(theory: str) -> dict[str, Any]:
    command = [os.environ["EMEND"], "diff", "/dev/stdin", "cup-correct.rules", "--json"]
    found = json.loads(subprocess.run(command, input=theory, text=True, capture_output=True).stdout)
    if found["equivalent"]:
        return {"accept": True}
    return {"case": found["case"], "label": {"cup": is_cup(found["case"])}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--exit-at", type=int, help="exits at this question")
    parser.add_argument("--lie-at", type=int, help="gets this membership question wrong")
    options = parser.parse_args()
    labelled = 0
    for number, line in enumerate(sys.stdin, 1):
        if number == options.exit_at:
            sys.exit(7)
        question = json.loads(line)
        if question["kind"] == "membership":
            labelled += 1
            answer: dict[str, Any] = {
                "label": is_cup(question["case"]) != (labelled == options.lie_at)
            }
        else:
            answer = judge(question["theory"])
        with open("asked.jsonl", "a") as log:
            log.write(line)
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
