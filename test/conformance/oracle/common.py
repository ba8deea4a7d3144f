"""What every case generator shares: element sizes, input bytes and the checksum."""

import zlib

import numpy as np

ITEM_SIZE = {
    "int8": 1, "uint8": 1, "int16": 2, "uint16": 2, "int32": 4, "uint32": 4,
    "int64": 8, "uint64": 8, "float16": 2, "float32": 4, "float64": 8,
    "complex64": 8, "complex128": 16,
}  # fmt: skip


def noise(length: int, seed: int) -> np.ndarray:
    """The same bytes as `noise` in ../bytes.ts."""
    x = np.arange(length, dtype=np.uint32) + np.uint32(seed * 0x9E3779B9 & 0xFFFFFFFF)
    x = (x ^ (x >> 16)) * np.uint32(0x85EBCA6B)
    x = (x ^ (x >> 13)) * np.uint32(0xC2B2AE35)
    return (x >> 24).astype(np.uint8)


def crc(array: np.ndarray) -> int:
    """CRC-32 of the array's elements in row-major order."""
    return zlib.crc32(array.tobytes())
