"""Times NumPy, SciPy, MPI and Pillow. Each line of input is a job from native.ts, and gets one line of rows."""

import json
import operator
import pathlib
import sys
import time
import zlib

import numpy as np
import PIL
import scipy
import scipy.sparse
from mpi4py import MPI
from PIL import Image

sys.path.insert(0, str(pathlib.Path(__file__).parents[3] / "test/conformance/oracle"))
from mpi_answers import build  # noqa: E402

LAYOUT_DEFAULTS = {"blockLength": 1, "count": 1, "lb": 0, "order": "C"}
REDUCERS = {"add": np.sum, "min": np.min, "max": np.max}


def box(part):
    ranges = tuple(slice(start, start + size) for start, size in zip(part["start"], part["size"]))
    return lambda: part["array"].reshape(part["shape"])[ranges]


def returning(outputs, make):
    """For functions that cannot write into an array: what they return becomes the outputs."""

    def call():
        outputs[:] = make()

    return call


def numpy_call(part, is_prepared, outputs):
    match part["kind"]:
        case "box":
            source, target, axes = box(part["from"]), box(part["to"]), part["axes"]
            if "scale" in part:
                return lambda: np.multiply(source().transpose(axes), np.float32(part["scale"]), out=target())
            if is_prepared:
                views = target(), source().transpose(axes)
                return lambda: np.copyto(*views)
            return lambda: np.copyto(target(), source().transpose(axes))
        case "gather" | "scatter" | "add":
            table, packed = (part[name].reshape(-1, part["width"]) for name in ("table", "packed"))
            indices = part["indices"].astype(np.intp)
            if part["kind"] == "gather":
                # With the default mode, `out` is filled through a buffer.
                return lambda: np.take(table, indices, axis=0, out=packed, mode="clip")
            if part["kind"] == "add":
                return lambda: np.add.at(table, indices, packed)
            row = np.dtype((np.void, table.strides[0]))
            return lambda: np.put(table.view(row), indices, packed.view(row), mode="clip")
        case "swap16":
            return lambda: np.copyto(part["target"].view(">i2"), part["source"])
        case "concatenate":
            return lambda: np.concatenate(part["list"], out=part["target"])
        case "join":
            *arrays, target = (array.reshape(part["rows"], -1) for array in (*part["list"], part["target"]))
            return lambda: np.concatenate(arrays, axis=1, out=target)
        case "reflect":
            return returning(outputs, lambda: [np.pad(part["source"].reshape(part["side"], -1), part["border"], "reflect")])
        case "reduce":
            source, rows = (part[name].reshape(-1, part["columns"]) for name in ("source", "target"))
            reducers = [REDUCERS[op] for op in part["ops"]]
            return lambda: [np.copyto(row, reducer(source, axis=0)) for reducer, row in zip(reducers, rows)]
        case "histogram":
            return lambda: np.copyto(part["target"], np.histogram(part["source"], part["target"].size, part["range"])[0])
        case "quantile":
            return lambda: np.quantile(part["source"], part["q"], out=part["target"])
        case "argmax":
            return lambda: np.copyto(part["target"], part["source"].reshape(part["shape"]).argmax(part["axis"]))
        case "mean":
            source = part["source"].reshape(part["shape"])
            return lambda: np.copyto(part["target"], source.mean(part["axis"], where=source != part["ignore"]))
        case "unpackBits" | "packBits":
            function = getattr(np, part["kind"].lower())
            return returning(outputs, lambda: [function(part["source"], bitorder=part["bitOrder"])])
    return None


def scipy_call(part, outputs):
    kind = getattr(scipy.sparse, f"{part['format']}_array")
    dense = part["dense"].reshape(part["shape"])
    if part["kind"] == "toDense":
        matrix = kind((part["data"], part["indices"], part["indptr"]), shape=part["shape"])
        return lambda: matrix.toarray(out=dense)
    arrays_of = operator.attrgetter("indptr", "indices", "data")
    return returning(outputs, lambda: arrays_of(kind(dense)))


def pillow_call(part, outputs):
    (height, width), size, target = part["from"], tuple(part["to"][::-1]), part["target"]
    # As RGBX, the fourth channel is not taken for alpha, which Pillow would multiply by and divide by again.
    image = Image.frombytes("RGB" if part["channels"] == 3 else "RGBX", (width, height), part["source"].tobytes())
    resample = {"linear": Image.Resampling.BILINEAR, "lanczos": Image.Resampling.LANCZOS}[part["filter"]]

    def resized():
        if part["antialias"] or (size[0] >= width and size[1] >= height):
            return image.resize(size, resample)
        # Only `transform` shrinks without antialiasing.
        return image.transform(size, Image.Transform.EXTENT, (0, 0, width, height), resample)

    if target.dtype == np.uint8:
        return returning(outputs, lambda: [resized()])
    planes = target.reshape(3, *part["to"])
    return lambda: np.multiply(np.asarray(resized())[..., :3].transpose(2, 0, 1), np.float32(1 / 255), out=planes)


def mpi_call(job):
    data, packed = job["data"], job["packed"]
    # mpi4py takes the count from the buffer's length.
    datatype = build(job["layout"], []).Create_resized(0, data.nbytes).Commit()
    if job["direction"] == "pack":
        return lambda: datatype.Pack(data, packed, 0, MPI.COMM_SELF)
    return lambda: datatype.Unpack(packed, 0, data, MPI.COMM_SELF)


def contenders(task, outputs):
    parts = task["parts"]
    if parts[0]["kind"] == "resize":
        yield "Pillow", [pillow_call(part, outputs) for part in parts]
        return
    if "mpi" in task:
        yield MPI.get_vendor()[0], [mpi_call(task["mpi"])]
    calls = [numpy_call(part, task.get("isPrepared"), outputs) for part in parts]
    yield ("NumPy", calls) if all(calls) else ("SciPy", [scipy_call(part, outputs) for part in parts])


def best_ms(calls, effort):
    """As bestTimes in ../timing.ts."""
    best, repeats = float("inf"), 1
    for done in range(effort["rounds"]):
        if done >= 3 and best > 40:
            break
        while True:
            start = time.perf_counter()
            for _ in range(repeats):
                for call in calls:
                    call()
            ms = 1000 * (time.perf_counter() - start)
            if ms >= effort["batchMs"]:
                break
            repeats *= 2
        best = min(best, ms / repeats)
    return best


def is_right(job):
    outputs, tolerance = job["outputs"], job["task"].get("tolerance")
    if tolerance is None:
        return zlib.crc32(b"".join(output.tobytes() for output in outputs)) == job["checksum"]
    most = tolerance.get("slack", 0) + tolerance.get("within", 0)
    return all(np.abs(np.asarray(got, float).ravel() - wanted).max() <= most for got, wanted in zip(outputs, job["wanted"]))


def measure(line):
    buffers = {}

    def revive(node):
        if "file" in node:
            if node["file"] not in buffers:
                buffers[node["file"]] = np.fromfile(node["file"], np.uint8)
            return np.frombuffer(buffers[node["file"]], node["dtype"], node["length"], node["byteOffset"])
        return {**LAYOUT_DEFAULTS, **node} if "type" in node else node

    job = json.loads(line, object_hook=revive)
    outputs = job["outputs"]
    for name, calls in contenders(job["task"], outputs):
        for output in outputs:
            output.view(np.uint8).fill(job["poison"])
        for call in calls:
            call()
        if not is_right(job):
            raise ValueError(f"the output of {name} is wrong")
        yield {"contender": name, "ms": best_ms(calls, job["effort"])}


vendor, version = MPI.get_vendor()
libraries = f"NumPy {np.__version__}, SciPy {scipy.__version__}, Pillow {PIL.__version__}"
print(json.dumps(f"{libraries} and {vendor} {'.'.join(map(str, version))}"), flush=True)
for line in sys.stdin:
    print(json.dumps(list(measure(line))), flush=True)
