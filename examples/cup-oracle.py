#!/usr/bin/env python3
"""An oracle program that can only label cases, like an old system or a test rig.

    emend revise examples/cup.rules --oracle examples/cup-oracle.py
"""

import json
import sys


def is_cup(thing: dict[str, bool]) -> bool:
    graspable = thing["has_handle"] or (thing["narrow"] and thing["insulating"])
    needed = ("has_bottom", "flat_bottom", "light", "hollow", "opens_upward")
    return graspable and all(thing[name] for name in needed)


for line in sys.stdin:
    question = json.loads(line)
    if question["kind"] == "membership":
        print(json.dumps({"label": is_cup(question["case"])}), flush=True)
    else:
        print(json.dumps({"unknown": True}), flush=True)
