"""Means, counts, places, blocks, histograms and quantiles, answered by NumPy and scikit-image.

usage: summaries.py OUT [SEED]
"""

import json
import math
import random
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from quantisings import checksum, draw_missing, values_of
from skimage.measure import block_reduce
from weighted import draw_source


def sampled(rng: random.Random, exact: np.ndarray, tolerance: float) -> dict:
    flat = exact.ravel()
    at = sorted({0, flat.size - 1, *(rng.randrange(flat.size) for _ in range(20))})
    values = [None if np.isnan(x) else float(f"{x:.12g}") for x in flat[at]]
    return {"shape": list(exact.shape), "at": at, "values": values, "mean": None if np.isnan(flat).any() else flat.mean(), "tolerance": tolerance}


def statistics(rng: random.Random, count: int) -> Iterator[dict]:
    for _ in range(count):
        case, shape = draw_source(rng)
        ignored, skips = draw_missing(rng, case), rng.random() < 0.5
        source = values_of(case).astype(np.float64)
        counted = ~np.isin(source, ignored) & ~(np.isnan(source) & skips)
        leaving = ({"ignore": ignored} if ignored else {}) | ({"skipNaN": True} if skips else {})
        expect: dict = {}
        if rng.random() < 0.35:
            options = {"block": [rng.choice([1, 2, 2, 3, 8]) for _ in shape]}
            fold = lambda array, func, blank: block_reduce(np.where(counted, array, blank), tuple(options["block"]), func, blank)  # noqa: E731
        else:
            axes = tuple(sorted(rng.sample(range(len(shape)), rng.randint(1, len(shape)))))
            options = {"axis": list(axes), "keepDims": rng.random() < 0.3}
            fold = lambda array, func, blank: func(np.where(counted, array, blank), axis=axes, keepdims=options["keepDims"])  # noqa: E731
            for op, blank in [("argmin", np.inf), ("argmax", -np.inf)]:
                rows = np.moveaxis(np.where(counted, source, blank), axes, range(-len(axes), 0))
                places = getattr(np, op)(rows.reshape(-1, math.prod(shape[k] for k in axes)), axis=1)
                expect[op] = checksum(np.where(np.ravel(fold(1, np.sum, 0)) > 0, places, -1))
        total = np.asarray(fold(1.0, np.sum, 0))
        least = -np.inf if case["dtype"][0] == "f" else np.iinfo(case["dtype"]).min
        nothing = ignored[0] if ignored and case["dtype"][0] != "f" else np.nan
        expect |= {"count": checksum(total), "max": checksum(np.where(total > 0, fold(source, np.max, least), nothing))}
        expect["mean"] = sampled(rng, np.asarray(fold(source, np.sum, 0) / total), 1e-9 * (1 + float(np.abs(np.nan_to_num(source)).max())))

        kept = source[counted]
        finite = kept[np.isfinite(kept)]
        bins = {"bins": rng.choice([1, 7, 30, 256, 1000])} | rng.choice([{}, {}, {"range": [0, 6]}, {"range": [-100, 1000]}])
        counts, edges = np.histogram(finite, bins["bins"], bins.get("range"))
        expect |= {"counts": checksum(counts), "edges": checksum(edges)}
        q = [0, 0.02, 0.5, round(rng.random(), 4), 1]
        expect["quantiles"] = [None if np.isnan(x) else x for x in (np.quantile(kept, q) if kept.size else [np.nan] * len(q))]
        yield case | {"leaving": leaving, "options": options, "bins": bins, "q": q, "expect": expect}


if __name__ == "__main__":
    warnings.simplefilter("ignore", RuntimeWarning)
    seed = int(sys.argv[2]) if len(sys.argv) > 2 else 1
    cases = statistics(random.Random(f"statistics {seed}"), 300)
    lines = [json.dumps(case, separators=(",", ":"), allow_nan=False) + "\n" for case in cases]
    (Path(sys.argv[1]) / "statistics.jsonl").write_text("".join(lines))
