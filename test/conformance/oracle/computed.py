"""Mosaics, conversions, packed samples and reductions, answered by NumPy and ml_dtypes.

usage: computed.py OUT [SEED]
"""

import json
import math
import random
import sys
from collections.abc import Iterator
from pathlib import Path

import ml_dtypes  # noqa: F401 (it registers the small floats with NumPy)
import numpy as np
from arrays import apply, draw_range
from common import crc, noise

INTEGERS = ["int8", "uint8", "int16", "uint16", "int32", "uint32"]
# A small float's dtype, and the lowest bit of its exponent: with that cleared it is finite.
SMALL_FLOATS = {"float16": 0x400, "bfloat16": 0x80, "float8_e4m3fn": 0x08, "float8_e5m2": 0x04}
REALS = [*INTEGERS, "float32", "float64", *SMALL_FLOATS]
ROUNDINGS = {"nearest": np.rint, "truncate": np.trunc, "floor": np.floor, "ceil": np.ceil}


def draw_shape(rng: random.Random) -> list[int]:
    """Mostly small; one in five crosses staging windows. Short last axes are common, as channels are."""
    rank = rng.choice([1, 2, 2, 3, 3, 4])
    short = [rank > 1 and axis > 0 and rng.random() < 0.4 for axis in range(rank)]
    side = round((200_000 if rng.random() < 0.2 else 500) ** (1 / short.count(False)))
    return [rng.randint(1, 8) if is_short else rng.randint(1, side) for is_short in short]


def numbers(dtype: str, shape: list[int], seed: int) -> np.ndarray:
    """Finite values; the same as `finiteBytes` in ../inputs.ts."""
    count = math.prod(shape)
    if dtype in ("float32", "float64"):
        return (noise(2 * count, seed).view(np.int16) * 0.125).astype(dtype).reshape(shape)
    size = np.dtype(dtype).itemsize
    words = noise(count * size, seed).view(f"u{size}")
    return (words & ~words.dtype.type(SMALL_FLOATS.get(dtype, 0))).view(dtype).reshape(shape)


def draw_steps(rng: random.Random, shape: tuple[int, ...]) -> list:
    steps = [["slice", *(draw_range(rng, n) for n in shape)]] if rng.random() < 0.4 else []
    rank = len(shape) - sum(isinstance(axis, int) for step in steps for axis in step[1:])
    if rank and rng.random() < 0.3:
        steps.append(["flip", rng.randrange(rank)])
    if rank and rng.random() < 0.5:
        steps.append(["transpose", *rng.sample(range(rank), rank)])
    return steps


def follow(array: np.ndarray, steps: list) -> np.ndarray:
    for step in steps:
        array = apply(array, step)
    return array


def draw_tree(rng: random.Random, shape: list[int], depth: int, constants: bool) -> dict:
    if not shape or depth == 0 or 0 in shape:
        return {"shape": shape, "order": rng.choice("CCF"), "byteOrder": rng.choice(["little"] * 5 + ["big"])}
    axis, roll = rng.randrange(len(shape)), rng.random()

    def parts(shapes: list[list[int]], thin: list[bool]) -> list:
        kept = rng.randrange(len(shapes))
        return [
            rng.randint(0, 100) if constants and thin[k] and k != kept and rng.random() < 0.4
            else draw_tree(rng, part, rng.randrange(depth), constants)
            for k, part in enumerate(shapes)
        ]  # fmt: skip

    if constants and roll < 0.4:
        inner = [n if rng.random() < 0.3 else rng.randint(max(1, n // 6), n) for n in shape]
        before = [rng.randint(0, n - m) for n, m in zip(shape, inner)]
        mode = rng.choice(["constant", "edge", "reflect", "symmetric", "wrap"])
        widths = [[b, n - m - b] for n, m, b in zip(shape, inner, before)]
        return {"pad": draw_tree(rng, inner, 0, constants), "widths": widths, "mode": mode} | ({"value": 9} if mode == "constant" else {})  # fmt: skip
    if shape[axis] <= 8 and roll < 0.75:
        return {"stack": parts([shape[:axis] + shape[axis + 1 :]] * shape[axis], [True] * shape[axis]), "axis": axis}
    cuts = sorted([0, shape[axis], *(rng.choice([rng.randint(0, shape[axis]), shape[axis] - 1]) for _ in range(rng.randint(0, 4)))])  # fmt: skip
    lengths = [b - a for a, b in zip(cuts, cuts[1:])]
    return {"concat": parts([[*shape[:axis], n, *shape[axis + 1 :]] for n in lengths], [n == 1 for n in lengths]), "axis": axis}  # fmt: skip


def build(tree: dict, leaf) -> np.ndarray:
    if "shape" in tree:
        return leaf(tree)
    if "pad" in tree:
        value = {"constant_values": tree["value"]} if "value" in tree else {}
        return np.pad(build(tree["pad"], leaf), tree["widths"], tree["mode"], **value)
    kind, axis = "stack" if "stack" in tree else "concat", tree["axis"]
    parts = [part if isinstance(part, int) else build(part, leaf) for part in tree[kind]]
    model = next(part for part in parts if not isinstance(part, int))
    shape = model.shape if kind == "stack" else (*model.shape[:axis], 1, *model.shape[axis + 1 :])
    parts = [np.full(shape, part, model.dtype) if isinstance(part, int) else part for part in parts]
    return getattr(np, kind)(parts, axis=axis)


def mosaics(rng: random.Random, count: int) -> Iterator[dict]:
    for _ in range(count):
        seed, shape, constants = rng.randrange(1 << 30), draw_shape(rng), rng.random() < 0.5
        dtype = rng.choice(["uint8", "uint8", "int16", "uint16", "int32", "float32", "float64"])
        tree, steps = draw_tree(rng, shape, 3, constants), draw_steps(rng, shape)
        leaves: list[np.ndarray] = []

        def values(leaf: dict) -> np.ndarray:
            leaves.append(numbers(dtype, [math.prod(leaf["shape"])], seed + len(leaves)))
            return leaves[-1].reshape(leaf["shape"], order=leaf["order"])

        array = follow(build(tree, values), steps)
        working = np.float64 if dtype in ("int32", "float64") else np.float32
        expect = {"shape": array.shape, "packed": crc(array), "packedF": crc(array.T), "halved": crc((array.astype(working) * working(0.5)).astype(np.float32))}  # fmt: skip
        if not constants:
            ends = iter(np.cumsum([0] + [leaf.size for leaf in leaves]))
            places = follow(build(tree, lambda leaf: (next(ends) + np.arange(math.prod(leaf["shape"]))).reshape(leaf["shape"], order=leaf["order"])), steps)  # fmt: skip
            joined = np.concatenate(leaves)
            joined[places] = numbers(dtype, list(array.shape), seed - 1)
            expect["written"] = crc(joined)
        yield {"seed": seed, "dtype": dtype, "tree": tree, "steps": steps, "expect": expect}


def fits_float32(dtype: str) -> bool:
    return dtype not in ("int32", "uint32", "float64")


def draw_options(rng: random.Random, shape: tuple[int, ...], to_integer: bool) -> dict:
    """A factor is a number, or the shape of a view of them."""
    options: dict = {}
    for name, choices in [("subtract", [8, 128, -3]), ("scale", [0.5, 1 / 255, -3.3, 100]), ("bias", [0.5, -7.25, 1000.1])]:
        if rng.random() < 0.5:
            options[name] = rng.choice(choices) if rng.random() < 0.6 else [rng.choice([1, n]) for n in shape]
    if rng.random() < 0.25:
        options["clamp"] = rng.choice([[-1, 1], [0, 255], [-20.5, 99.9]])
    if to_integer and rng.random() < 0.5:
        options["rounding"] = rng.choice(list(ROUNDINGS))
    if rng.random() < 0.2:
        options["precision"] = "float64"
    return options


def compute(values: np.ndarray, options: dict, seed: int, narrow: bool) -> np.ndarray:
    working = np.float32 if narrow and "precision" not in options else np.float64
    values = values.astype(working)
    for k, (name, step) in enumerate([("subtract", np.subtract), ("scale", np.multiply), ("bias", np.add)]):
        if name in options:
            factor = options[name]
            if isinstance(factor, list):
                factor = (noise(math.prod(factor), seed + 10 + k) / 16 + 0.0625).reshape(factor)
            values = step(values, np.asarray(factor).astype(working))
    if "clamp" in options:
        low, high = (working(x) for x in options["clamp"])
        values = np.where(values < low, low, np.where(values > high, high, values))
    return np.asarray(values)


def whole(values: np.ndarray, options: dict, low: int, high: int) -> np.ndarray:
    return np.clip(ROUNDINGS[options.get("rounding", "nearest")](values.astype(np.float64)), low, high).astype(np.int64)


def narrowed(values: np.ndarray, dtype: str, options: dict) -> np.ndarray:
    if dtype in INTEGERS:
        return whole(values, options, np.iinfo(dtype).min, np.iinfo(dtype).max).astype(dtype)
    if dtype in SMALL_FLOATS and values.dtype == np.float64:
        # Rounding to odd first keeps a cast through float32 from rounding twice.
        near = values.astype(np.float32)
        other = np.nextafter(near, np.where(values > near, np.inf, -np.inf).astype(np.float32))
        values = np.where((near != values) & (near.view(np.uint32) & 1 == 0), other, near)
    return (np.clip(values, -448, 448) if dtype == "float8_e4m3fn" else values).astype(dtype)


def conversions(rng: random.Random, count: int) -> Iterator[dict]:
    for _ in range(count):
        seed, shape, source, target = rng.randrange(1 << 30), draw_shape(rng), rng.choice(REALS), rng.choice(REALS)
        steps = draw_steps(rng, shape)
        values = follow(numbers(source, shape, seed), steps)
        options, table = draw_options(rng, values.shape, target in INTEGERS), source in ("uint8", "uint16") and rng.random() < 0.4
        if table:
            values = np.asarray(numbers("float32", [np.iinfo(source).max + 1], seed + 1)[values])
        result = narrowed(compute(values, options, seed, fits_float32(source) and fits_float32(target)), target, options)
        yield {"seed": seed, "source": source, "shape": shape, "steps": steps, "target": target, "table": table, "options": options, "expect": {"converted": crc(result)}}  # fmt: skip


def bits(rng: random.Random, count: int) -> Iterator[dict]:
    for _ in range(count):
        seed, shape = rng.randrange(1 << 30), draw_shape(rng)
        width = rng.choice([1, 1, 2, 4, 4, 10, 12, 14, 24, rng.randint(1, 32), rng.randint(1, 32)])
        layout = {"bits": width, "bitOrder": rng.choice(["little", "big"]), "signed": rng.random() < 0.4}
        strides, stride, strided = [0] * len(shape), width, rng.random() < 0.5
        for axis in rng.sample(range(len(shape)), len(shape)) if strided and rng.random() < 0.3 else reversed(range(len(shape))):  # fmt: skip
            if strided and rng.random() < 0.5:
                stride += rng.choice([-stride % 8, -stride % 32, rng.randint(0, 9)])
            strides[axis], stride = stride, stride * shape[axis]
        if strided:
            layout |= {"bitOffset": rng.choice([0, 16, rng.randint(0, 70)]), "bitStrides": strides}
        places = (layout.get("bitOffset", 0) + np.tensordot(strides, np.indices(shape), 1))[..., None] + np.arange(width)
        length = int(places.max()) // 8 + 1
        stream = np.unpackbits(noise(length, seed), bitorder=layout["bitOrder"])
        shifts = np.arange(width)[:: 1 if layout["bitOrder"] == "little" else -1]
        samples = (stream[places].astype(np.int64) << shifts).sum(-1)
        low = -(1 << width - 1) if layout["signed"] else 0
        samples = (samples - low) % (1 << width) + low
        dtype = rng.choice([*INTEGERS, "float32", "float32", "float64"])
        options = draw_options(rng, shape, dtype in INTEGERS) if rng.random() < 0.5 else {}
        narrow = width <= 24 and fits_float32(dtype)
        unpacked = narrowed(compute(samples, options, seed, narrow), dtype, options)
        stream[places] = whole(compute(numbers(dtype, shape, seed + 1), options, seed, narrow), options, low, low + (1 << width) - 1)[..., None] >> shifts & 1  # fmt: skip
        expect = {"unpacked": crc(unpacked), "packed": crc(np.packbits(stream, bitorder=layout["bitOrder"]))}
        yield {"seed": seed, "shape": shape, "order": rng.choice("CCF"), "dtype": dtype, "length": length, "layout": layout, "options": options, "expect": expect}  # fmt: skip


def reductions(rng: random.Random, count: int) -> Iterator[dict]:
    for _ in range(count):
        seed, shape, dtype = rng.randrange(1 << 30), draw_shape(rng), rng.choice([*INTEGERS, "int64", "float32", "float32", "float64"])  # fmt: skip
        steps, base = draw_steps(rng, shape), numbers(dtype, shape, seed)
        array, is_float = follow(base, steps), dtype.startswith("float")
        options = {"axis": rng.sample(range(array.ndim), rng.randint(1, array.ndim))} if array.ndim and rng.random() < 0.7 else {}  # fmt: skip
        if array.size and dtype != "int64" and rng.random() < 0.4:
            options["ignore"] = rng.choice([array.min(), array.max()]).item()
        how = {"axis": tuple(options["axis"]) if "axis" in options else None, "where": array != options["ignore"] if "ignore" in options else True}  # fmt: skip
        low, high = (-np.inf, np.inf) if is_float else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        total = array.sum(dtype="f8" if is_float else "u8" if dtype[0] == "u" else "i8", **how)
        wraps = dtype == "int64" and np.any(np.asarray(array).astype(object).sum(axis=how["axis"]) != np.asarray(total).astype(object))  # fmt: skip
        expect = {"shape": total.shape, "add": "LIMIT" if wraps else crc(total)}
        for op, initial in [("min", high), ("max", low)]:
            found = np.array(getattr(array, op)(initial=initial, **how))
            if "ignore" in options:
                found[~np.any(how["where"], axis=how["axis"])] = np.nan if is_float else options["ignore"]
            expect[op] = crc(found)
        op = rng.choice(["add", "min", "max"])
        array[...] = {"add": np.add, "min": np.minimum, "max": np.maximum}[op](array, numbers(dtype, list(array.shape), seed + 1))  # fmt: skip
        yield {"seed": seed, "dtype": dtype, "shape": shape, "steps": steps, "options": options, "op": op, "expect": expect | {"accumulated": crc(base)}}  # fmt: skip


if __name__ == "__main__":
    np.seterr(all="ignore")
    generator = random.Random(int(sys.argv[2]) if len(sys.argv) > 2 else 1)
    for suite, amount in [(mosaics, 400), (conversions, 500), (bits, 400), (reductions, 300)]:
        lines = [json.dumps(case, separators=(",", ":")) + "\n" for case in suite(generator, amount)]
        (Path(sys.argv[1]) / f"{suite.__name__}.jsonl").write_text("".join(lines))
