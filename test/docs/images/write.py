"""Writes the answers beside it. They are from Pillow 12.3 and OpenCV 5.0. The inputs are noise, which the test makes too."""

import pathlib
import sys

import cv2
import numpy as np
from PIL import Image

HERE = pathlib.Path(__file__).parent
sys.path.insert(0, str(HERE.parents[1] / "conformance/oracle"))
from common import noise  # noqa: E402

SHORTER, SIDE = 20, 16

# As torchvision's Resize(SHORTER) and CenterCrop(SIDE) treat a Pillow image.
with open(HERE / "model-inputs.bin", "wb") as file:
    for width, height in [(97, 61), (45, 52), (13, 9)]:
        pixels = noise(4 * width * height, 1).reshape(height, width, 4)
        size = [int(SHORTER * length / min(width, height)) for length in (width, height)]
        left, top = (round((length - SIDE) / 2) for length in size)
        image = Image.fromarray(pixels[..., :3].copy()).resize(size, Image.Resampling.BILINEAR)
        file.write(image.crop((left, top, left + SIDE, top + SIDE)).tobytes())

# Noise also has luma under 16, which OpenCV alone raises to 16 before it converts.
WIDTH, HEIGHT = 22, 12
frame = np.maximum(noise(WIDTH * HEIGHT * 3 // 2, 2), 16).reshape(-1, WIDTH)
cv2.cvtColor(frame, cv2.COLOR_YUV2RGBA_NV12).tofile(HERE / "nv12.rgba")
cv2.cvtColor(frame, cv2.COLOR_YUV2RGBA_I420).tofile(HERE / "i420.rgba")
