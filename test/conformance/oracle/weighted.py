"""Resizing and mixing, answered by Pillow, SciPy and NumPy.

usage: weighted.py OUT [SEED]
"""

import json
import math
import random
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from computed import draw_shape, draw_steps, follow, numbers
from PIL import Image
from scipy import ndimage

DTYPES = ["uint8", "uint8", "int8", "int16", "uint16", "int32", "float32", "float32", "float64"]
PILLOW = {"linear": Image.BILINEAR, "cubic": Image.BICUBIC, "lanczos": Image.LANCZOS}


def draw_source(rng: random.Random, longest: int = 10**9) -> tuple[dict, list[int]]:
    """A case's source, with at least one axis and one element, and its shape after its steps."""
    while True:
        shape = [min(n, longest) for n in draw_shape(rng)]
        steps = draw_steps(rng, shape)
        seen = follow(np.broadcast_to(0, shape), steps)
        if seen.ndim and seen.size and math.prod(shape) < 1_500_000:
            case = {"seed": rng.randrange(1 << 30), "dtype": rng.choice(DTYPES), "shape": shape, "steps": steps}
            return case, list(seen.shape)


def values_of(case: dict) -> np.ndarray:
    return follow(numbers(case["dtype"], case["shape"], case["seed"]), case["steps"]).astype(np.float64)


def sampled(rng: random.Random, exact: np.ndarray, target: str, error: float) -> dict:
    """Sums may be added in any order, so a case has some values and the mean in place of a checksum.

    The tolerance is the `error` of the sums, and what narrowing to the target adds to that.
    """
    if target[0] == "f":
        tolerance = error + 2e-7 * float(np.abs(exact).max())
    else:
        exact, tolerance = exact.clip(np.iinfo(target).min, np.iinfo(target).max), error + 0.5001
    flat = exact.ravel()
    at = sorted({0, flat.size - 1, *(rng.randrange(flat.size) for _ in range(20))})
    values = [float(f"{x:.12g}") for x in flat[at]]
    return {"shape": list(exact.shape), "at": at, "values": values, "mean": flat.mean(), "tolerance": tolerance}


def weights(n: int, m: int, options: dict) -> np.ndarray:
    """The [m, n] matrix of one axis: what the reference library makes of the identity."""
    kind = options.get("filter", "linear")
    if kind == "nearest":
        return np.eye(n)[(2 * np.arange(m) + 1) * n // (2 * m)]
    if kind == "area":
        return np.stack([np.bincount(row, minlength=n) / n for row in np.repeat(np.arange(n), m).reshape(m, n)])
    if options.get("antialias") is False:
        return ndimage.zoom(np.eye(n), (m / n, 1), order=1, grid_mode=True, mode="nearest")
    return np.asarray(Image.fromarray(np.eye(n, dtype=np.float32)).resize((n, m), PILLOW[kind]), np.float64)


def resizes(rng: random.Random, count: int) -> Iterator[dict]:
    filters = [{"filter": name} for name in ["nearest", "area", "cubic", "lanczos"]]
    for _ in range(count):
        case, shape = draw_source(rng, 900)
        options = rng.choice([{}, {}, {"antialias": False}, *filters])
        exact = source = values_of(case)
        for axis in rng.sample(range(len(shape)), min(len(shape), rng.choice([1, 2, 2, 3]))):
            n = shape[axis]
            doubled = 2 * n if exact.size < 300_000 else n
            m = max(1, rng.choice([n // 2, n // 3, doubled, rng.randint(1, n), rng.randint(1, n + 9)]))
            if m != n:
                exact = np.moveaxis(np.tensordot(weights(n, m, options), exact, (1, axis)), 0, axis)
        target, scale = rng.choice([case["dtype"], "float32"]), 1
        if rng.random() < 0.3:
            scale = rng.choice([0.5, 1 / 255])
            options = options | {"scale": scale, "bias": 3}
            exact = exact * scale + 3
        error = scale * (0.5 if case["dtype"].endswith("int8") else 1e-5 * float(np.abs(source).max()))
        yield case | {"target": target, "options": options, "expect": sampled(rng, exact, target, error)}


def mixes(rng: random.Random, count: int) -> Iterator[dict]:
    while count:
        case, shape = draw_source(rng)
        short = [axis for axis, n in enumerate(shape) if n <= 8]
        if not short:
            continue
        count -= 1
        axis, source = rng.choice(short), values_of(case)
        # With no rows, the matrix is a flat list.
        n, rows = shape[axis], rng.choice([0, 1, 2, 3, 3, 4])
        matrix = np.array(
            [[rng.choice([0, 1, round(rng.uniform(-1, 1), 3)]) for _ in range(n)] for _ in range(rows or 1)], float
        )
        options = {"matrix": matrix.tolist() if rows else matrix[0].tolist(), "axis": axis}
        exact = np.moveaxis(source, axis, -1)
        if rng.random() < 0.4:
            options["subtract"] = [rng.choice([0, 16, 128]) for _ in range(n)]
            exact = exact - options["subtract"]
        exact = exact @ matrix.T
        if rows and rng.random() < 0.4:
            options["bias"] = [rng.randint(-9, 99) for _ in range(rows)]
            exact = exact + options["bias"]
        exact = np.moveaxis(exact, -1, axis) if rows else exact[..., 0]
        target = rng.choice([case["dtype"], "float32"])
        error = 0.5 if case["dtype"].endswith("int8") else 1e-5 * (float(np.abs(source).max()) + 128)
        yield case | {"target": target, "options": options, "expect": sampled(rng, exact, target, error)}


if __name__ == "__main__":
    seed = int(sys.argv[2]) if len(sys.argv) > 2 else 1
    for suite, amount in [(resizes, 300), (mixes, 150)]:
        cases = suite(random.Random(f"{suite.__name__} {seed}"), amount)
        lines = [json.dumps(case, separators=(",", ":"), allow_nan=False) + "\n" for case in cases]
        (Path(sys.argv[1]) / f"{suite.__name__}.jsonl").write_text("".join(lines))
