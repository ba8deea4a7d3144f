"""Writes the files beside it with NumPy 2.5, SciPy 1.18 and safetensors 0.8, and to answers.json what those read from each.

It also has `written.mjs` write restride's files, so build first. opened.json gets what the same libraries read from those.
"""

import io
import json
import subprocess
import sys
import tempfile
import warnings
import zlib
from pathlib import Path

import ml_dtypes
import numpy as np
import safetensors
import safetensors.numpy
import scipy.sparse

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parents[1] / "conformance/oracle"))
from common import noise  # noqa: E402

DTYPES = "bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 float32 float64 complex64 complex128".split()
TENSOR_TYPES = {"BOOL": "bool", "BF16": "bfloat16", "F8_E4M3": "float8_e4m3fn", "F8_E5M2": "float8_e5m2", "C64": "complex64"}
TENSOR_TYPES |= {f"{kind[0].upper()}{bits}": f"{kind}{bits}" for kind in ("int", "uint", "float") for bits in (8, 16, 32, 64)}


def filled(dtype, shape=(2, 3)):
    dtype = np.dtype(dtype)
    data = noise(int(np.prod(shape)) * dtype.itemsize, 1) % (2 if dtype.kind == "b" else 60)
    return np.ndarray(shape, dtype, data)


def write_files():
    point = [("id", "u1"), ("xyz", ">f4", (3,)), ("pose", [("turn", "<f8", (2, 2)), ("ok", "?")], (2,))]
    names = [("it's", "<i2"), ("'\"\\\n\x85", "u1"), ("größe", "<f4"), ("label", "<U3"), (("Title", "named"), "<i4")]
    arrays = {
        "row-major": filled("<f4", (3, 4, 5)),
        "column-major-big": np.asfortranarray(filled(">i2", (3, 4, 5))),
        "complex-big": filled(">c16"),
        "no-axes": filled("<i2", ()),
        "empty": filled("<f8", (3, 0, 2)),
        "dates": filled("<M8[ns]"),
        "durations": filled(">m8[25s]"),
        "text": np.array(["ab", "c"]),
        "objects": np.array([1, None]),
        "long-double": np.zeros(2, np.longdouble),
        "bfloat16": filled(ml_dtypes.bfloat16),
        "records": filled(point),
        "records-aligned": filled(np.dtype(point, align=True), (3, 2)).T,
        "records-gaps": filled({"names": ["a", "b"], "formats": ["<i2", "<u4"], "offsets": [2, 9], "itemsize": 16}),
        "records-empty": filled(point, (0,)),
        "records-names": filled(names + [("Sepal.Length", "<f2"), ("when", "<M8[D]"), ("bytes", "S5"), ("last", "u1")]),
        "records-version-3": filled([("温度", "<f4"), ("\U000e0001\u2028", "i1"), ("__proto__", "u1")]),
        "records-nested-axes": filled([("a", ("<i2", (2,)), (3,)), ("b", "u1")]),
        "records-objects": np.zeros(2, [("a", "<i4"), ("b", "O")]),
    }
    for name, array in arrays.items():
        np.save(HERE / f"{name}.npy", array)
    with open(HERE / "version-2.npy", "wb") as file:
        np.lib.format.write_array(file, filled("u1"), (2, 0))
    with open(HERE / "two-arrays.npy", "wb") as file:
        np.save(file, filled("<u2"))
        np.save(file, filled("<f8"))

    tensors = {name: filled(getattr(ml_dtypes, name, name)) for name in TENSOR_TYPES.values() if name != "float8"}
    tensors |= {"no axes": filled("f4", ()), "empty": filled("f4", (0, 4)), "__proto__": filled("u1"), "7": filled("u1")}
    safetensors.numpy.save_file(tensors | {"poids.é": filled("f2")}, HERE / "model.safetensors", {"note": "é\n"})

    arrays = {"volume": np.arange(24, dtype="<i2").reshape(2, 3, 4), "names": np.array(["a"]), "group/é": np.float32(0.5)}
    np.savez(HERE / "arrays.npz", **arrays)
    np.savez_compressed(HERE / "compressed.npz", **arrays)
    dense = np.array([[1, 0, 2, 0], [0, 0, 3, 0], [4, 5, 0, 6]], "f4")
    for name in ("csr_matrix", "csc_array", "coo_matrix", "coo_array", "bsr_matrix", "dia_matrix"):
        scipy.sparse.save_npz(HERE / f"{name}.npz", getattr(scipy.sparse, name)(dense))
    scipy.sparse.save_npz(HERE / "csr_complex.npz", scipy.sparse.csr_array(dense * 1j), compressed=False)


def summary(array):
    if array.dtype.kind in "Mm":
        return summary(array.view(f"{array.dtype.byteorder}i8")) | {"isTime": True}
    if array.dtype.name not in DTYPES:
        return {"unsupported": array.dtype.str}
    little = array.astype(array.dtype.newbyteorder("<"))
    return {"dtype": array.dtype.name, "shape": array.shape, "crc": zlib.crc32(little.tobytes())}


def fields(array, prefix=""):
    if not array.dtype.names:
        return [[prefix[:-1], summary(array)]]
    return [pair for name in array.dtype.names for pair in fields(array[name], f"{prefix}{name}.")]


def answer(path):
    if path.suffix == ".safetensors":
        with safetensors.safe_open(path, "np") as file:
            metadata, names = file.metadata() or {}, file.offset_keys()
        tensors = dict(safetensors.deserialize(path.read_bytes()))
        summaries = [
            {"dtype": TENSOR_TYPES[tensor["dtype"]], "shape": tensor["shape"], "crc": zlib.crc32(tensor["data"])}
            for tensor in map(tensors.get, names)
        ]
        return {"metadata": metadata, "tensors": list(zip(names, summaries))}
    array = np.load(path, allow_pickle=True)
    if array.dtype.hasobject:
        return {"unsupported": "|O"}
    return {"fields": fields(array)} if array.dtype.names else summary(array)


def opened(path):
    """`file` tells the test that the library was given the bytes that restride still writes."""
    found = {"file": zlib.crc32(path.read_bytes()), "read": answer(path)}
    if path.suffix == ".npy":
        np.save(again := io.BytesIO(), np.load(path))
        assert again.getvalue() == path.read_bytes(), f"NumPy writes {path.name} differently"
    return found


def write_json(name, folder, describe):
    paths = sorted(path for path in folder.iterdir() if path.suffix in (".npy", ".safetensors"))
    lines = [f"  {json.dumps(path.name)}: {json.dumps(describe(path))}" for path in paths]
    (HERE / name).write_text("{\n" + ",\n".join(lines) + "\n}\n")


warnings.simplefilter("ignore")
write_files()
write_json("answers.json", HERE, answer)
with tempfile.TemporaryDirectory() as folder:
    subprocess.run(["node", HERE / "written.mjs", folder], check=True)
    write_json("opened.json", Path(folder), opened)
