"""Writes the fixtures beside this file: python write.py. Needs NumPy, SciPy, zarr, h5py, tifffile, imagecodecs and safetensors."""

import shutil
import tempfile
from pathlib import Path

import h5py
import numpy as np
import scipy.sparse
import tifffile
import zarr
from numcodecs import Blosc, Zlib, Zstd
from safetensors.numpy import save_file

HERE = Path(__file__).parent
SHAPE, CHUNKS = (5, 9, 11), (2, 4, 8)
# The test makes the same values.
values = (np.arange(np.prod(SHAPE)) * 7 % 251).reshape(SHAPE)

with tempfile.TemporaryDirectory() as folder:

    def write_zarr(name, dtype, chunks=CHUNKS, **options):
        array = zarr.create_array(f"{folder}/{name}", shape=SHAPE, chunks=chunks, dtype=dtype, fill_value=1, **options)
        # The chunks of the last plane are never written.
        array[:4] = values[:4].astype(dtype)

    write_zarr("v2-blosc", "<f4", zarr_format=2, compressors=Blosc("lz4"))
    write_zarr("v2-big-endian-column-major", ">i2", zarr_format=2, order="F", compressors=Zstd())
    write_zarr("v2-zlib", "u1", zarr_format=2, compressors=Zlib())
    write_zarr("v3-zstd", "uint16")
    write_zarr("v3-blosc", "int64", compressors=zarr.codecs.BloscCodec())
    write_zarr("v3-gzip", "uint32", compressors=zarr.codecs.GzipCodec())
    write_zarr("v3-transposed", "float64", filters=[zarr.codecs.TransposeCodec(order=(2, 0, 1))])
    write_zarr("v3-bool", "bool")
    write_zarr("v3-sharded", "int32", chunks=(2, 4, 4), shards=(4, 8, 8))
    zarr.create_array(f"{folder}/v2-text", data=np.array(["a", "b"]), zarr_format=2)
    shutil.make_archive(HERE / "zarr", "zip", folder)

with h5py.File(HERE / "arrays.h5", "w", libver="latest") as file:
    file.create_dataset("gzip", data=values.astype("<f4"), chunks=CHUNKS, compression="gzip", shuffle=True)
    file.create_dataset("big-endian", data=values.astype(">i2"), chunks=CHUNKS)
    file.create_dataset("int64", data=values.astype("<i8"), chunks=CHUNKS, compression="gzip")
    file.create_dataset("contiguous", data=values.astype("u1"))
    file.create_dataset("unwritten", SHAPE, "<i4", chunks=CHUNKS, fillvalue=1, compression="gzip")[:4] = values[:4]
    file.create_dataset("text", data=["a", "b"])
    file.create_dataset("lzf", data=values.astype("<i4"), compression="lzf")
    file.create_dataset("no-rows", (0, 4), "<f4")
    file.create_dataset("no-columns", (4, 0), "<f4")

image = (np.arange(37 * 41 * 3) * 7 % 251).reshape(37, 41, 3)
PIXEL_SCALE = (33550, "d", 3, (10.0, 10.0, 0.0))
TIE_POINT = (33922, "d", 6, (0, 0, 0, 500000.0, 4000000.0, 0.0))
geo = {"extratags": [PIXEL_SCALE, TIE_POINT], "compression": "zlib"}
tifffile.imwrite(HERE / "tiles.tif", image.astype("u1"), tile=(16, 32), predictor=True, **geo)
tifffile.imwrite(HERE / "planes.tif", image.transpose(2, 0, 1).astype(">u2"), tile=(16, 16), planarconfig="separate", photometric="rgb", **geo)
tifffile.imwrite(HERE / "strips.tif", image[..., 0].astype("f4"), rowsperstrip=10, **{**geo, "compression": "lzw"})
tifffile.imwrite(HERE / "big-endian-predictor.tif", image[:4].astype(">u2"), predictor=True, **geo)

dense = np.where(values % 5 == 0, values, 0).reshape(45, 11).astype("f4")
dense[7] = 0
matrix = scipy.sparse.csr_array(dense)
save_file({"indptr": matrix.indptr.astype("i8"), "indices": matrix.indices, "data": matrix.data}, HERE / "csr.safetensors")
