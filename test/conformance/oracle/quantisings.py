"""Conversions that divide, add a zero point or ignore values, answered by NumPy.

usage: quantisings.py OUT [SEED]
"""

import json
import math
import random
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from common import crc, noise
from computed import follow, numbers
from weighted import DTYPES, draw_source

NAN_STAND_IN = 12345.5


def values_of(case: dict) -> np.ndarray:
    """The same as `sourceOf` in ../suites/quantisings.ts. Coarse values repeat, and among floats 5 may stand for NaN."""
    if not case.get("coarse"):
        return follow(numbers(case["dtype"], case["shape"], case["seed"]), case["steps"])
    array = (noise(math.prod(case["shape"]), case["seed"]) % case["coarse"]).astype(case["dtype"])
    if case.get("nans"):
        array[array == 5] = np.nan
    return follow(array.reshape(case["shape"]), case["steps"])


def draw_missing(rng: random.Random, case: dict) -> list[int]:
    """Makes the case's values coarse, mostly, and picks some to ignore."""
    if rng.random() < 0.3:
        return []
    case["coarse"] = rng.choice([7, 7, 100])
    case["nans"] = case["dtype"][0] == "f" and rng.random() < 0.5
    return rng.sample(range(5), rng.choice([0, 1, 1, 2, 4]))


def checksum(array: np.ndarray) -> int:
    """Of the values as float64, so that no NaN's bits matter."""
    wide = np.asarray(array).astype(np.float64)
    return crc(np.where(np.isnan(wide), NAN_STAND_IN, wide + 0.0))


def quantisings(rng: random.Random, count: int) -> Iterator[dict]:
    for _ in range(count):
        case, shape = draw_source(rng)
        ignored, target = draw_missing(rng, case), rng.choice(DTYPES)
        source, axis = values_of(case), min(range(len(shape)), key=shape.__getitem__)
        working = np.float64 if {"int32", "float64"} & {case["dtype"], target} else np.float32
        options: dict = {}

        def factor(name: str, draw) -> np.ndarray:
            if shape[axis] > 8 or rng.random() < 0.6:
                options[name] = draw()
                return working(options[name])
            options.update({name: [draw() for _ in range(shape[axis])], "axis": axis})
            return np.array(options[name], working).reshape([-1 if k == axis else 1 for k in range(len(shape))])

        x = source.astype(working)
        if rng.random() < 0.3:
            x = x * factor("scale", lambda: rng.choice([0.5, 3, 0.01]))
        if rng.random() < 0.8:
            x = x / factor("divide", lambda: rng.choice([2, 0.1, 255, 7, -0.3]))
        if target[0] != "f":
            x = np.nan_to_num(np.rint(x)).astype(np.float64)
            if rng.random() < 0.7:
                x = x + factor("zeroPoint", lambda: rng.choice([127, 1, -5]))
            x = x.clip(np.iinfo(target).min, np.iinfo(target).max)
        result, missing = x.astype(target), np.isin(source, ignored)
        if case.get("nans") and len(ignored) < 4 and rng.random() < 0.7:
            ignored, missing = [*ignored, "NaN"], missing | np.isnan(source)
        if ignored:
            options["ignore"] = ignored
            if target[0] != "f" or rng.random() < 0.3:
                options["fill"] = 99
            result[missing] = options.get("fill", np.nan)
        yield case | {"target": target, "options": options, "expect": checksum(result)}


if __name__ == "__main__":
    np.seterr(all="ignore")
    seed = int(sys.argv[2]) if len(sys.argv) > 2 else 1
    cases = quantisings(random.Random(f"quantisings {seed}"), 250)
    lines = [json.dumps(case, separators=(",", ":"), allow_nan=False) + "\n" for case in cases]
    (Path(sys.argv[1]) / "quantisings.jsonl").write_text("".join(lines))
