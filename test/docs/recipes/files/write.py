"""Writes the files beside it with the libraries that users make them with, and to answers.json what those read back.

They are pydicom, laspy, SciPy, soundfile (libsndfile), numpy-stl, netCDF4 and anndata. Their versions are in answers.json.
"""

import io
import json
from importlib.metadata import version
from pathlib import Path

import anndata
import laspy
import netCDF4
import numpy as np
import pydicom
import scipy.io
import scipy.io.wavfile
import scipy.sparse
import soundfile
import stl

HERE = Path(__file__).parent
RANDOM = np.random.default_rng(1)


def dicom(pixels, photometric="MONOCHROME2", bits=None, syntax=None, **tags):
    """What a parser would give from the file, and the last frame's grey levels by pydicom."""
    data = pydicom.Dataset()
    data.SOPClassUID, data.SOPInstanceUID = pydicom.uid.SecondaryCaptureImageStorage, "1.2.3"
    data.set_pixel_data(pixels, photometric, bits or 8 * pixels.itemsize, generate_instance_uid=False)
    data.update(tags)
    if syntax:
        data.compress(syntax, generate_instance_uid=False)
    data.save_as(file := io.BytesIO(), enforce_file_format=True)
    data = pydicom.dcmread(io.BytesIO(file.getvalue()))

    plain = lambda value: list(value) if isinstance(value, pydicom.multival.MultiValue) else value  # noqa: E731
    tags = {each.keyword: plain(each.value) for each in data if each.tag.group == 0x28}
    case = {"tags": tags | {"TransferSyntaxUID": data.file_meta.TransferSyntaxUID}, "pixelData": data.PixelData.hex()}
    frame = data.get("NumberOfFrames", 1) - 1
    values = pydicom.pixels.apply_modality_lut(pydicom.pixels.pixel_array(data, index=frame), data).astype(float)
    low, high = values.min(), values.max()
    if "WindowWidth" in data and photometric != "RGB":
        values = pydicom.pixels.apply_windowing(values, data)
        low, high = pydicom.pixels.apply_windowing(np.array([-1e9, 1e9]), data)
    grey = 255 * (values - low) / (high - low)
    return case | {"frame": frame, "grey": (255 - grey if photometric == "MONOCHROME1" else grey).round(3).ravel().tolist()}


def dicom_cases():
    scan = RANDOM.integers(700, 1400, (3, 5)).astype("i2")
    window = {"WindowCenter": 1000, "WindowWidth": 400}
    rescale = {"RescaleSlope": 1.5, "RescaleIntercept": -1500}
    return {
        "no rescale": dicom(scan, **window),
        "no window": dicom(scan, **rescale),
        "several windows": dicom(scan, bits=12, WindowCenter=[40, 400], WindowWidth=[400, 1500], **rescale),
        "inverted": dicom(scan.astype("u2"), "MONOCHROME1", **window),
        "threshold": dicom(np.array([[-5, 0, 5, 9]], "i2"), WindowCenter=3, WindowWidth=1),
        "on the threshold": dicom(np.array([[2, 3, 4]], "u1"), "MONOCHROME1", WindowCenter=3.5, WindowWidth=1),
        "exact": dicom(np.array([[0, 1, 2, 3]], "u1"), WindowCenter=1.5, WindowWidth=2, VOILUTFunction="LINEAR_EXACT"),
        "frames": dicom(RANDOM.integers(0, 256, (3, 3, 3)).astype("u1")),
        "refused: SIGMOID": dicom(scan, VOILUTFunction="SIGMOID", **window),
        "refused: RGB": dicom(RANDOM.integers(0, 256, (2, 2, 3)).astype("u1"), "RGB"),
        "refused: compressed": dicom(scan, syntax=pydicom.uid.RLELossless),
    }


def las(name, point_format, colour_factor=257, extra=False, count=3):
    header = laspy.LasHeader(point_format=point_format)
    header.scales, header.offsets, header.creation_date = [0.01, 0.01, 0.001], [635000, 848000, -20], None
    if extra:
        header.add_extra_dim(laspy.ExtraBytesParams("flag", "3u1"))
    points = laspy.LasData(header, laspy.ScaleAwarePointRecord.zeros(count, header=header))
    points.X, points.Y, points.Z = RANDOM.integers(-(2**31), 2**31, (3, count))
    points.intensity = RANDOM.integers(0, 2**16, count)
    rgb = RANDOM.integers(0, 256, (count, 3)) if "red" in header.point_format.dimension_names else None
    if rgb is not None:
        points.red, points.green, points.blue = rgb.T * colour_factor
    points.write(HERE / name)
    points = laspy.read(HERE / name)
    answer = {"xyz": points.xyz.ravel().tolist(), "intensity": np.array(points.intensity).tolist()}
    return name, answer | ({} if rgb is None else {"rgb": rgb.ravel().tolist()})


def las_cases():
    las("points.laz", 3)
    others = [las("8-bit.las", 2, 1), las("shifted.las", 3, 256), las("extra.las", 2, extra=True), las("empty.las", 3, count=0)]
    return dict([las(f"format-{k}.las", k) for k in range(11)] + others)


def wav_cases():
    sound = RANDOM.uniform(-1, 1, (5, 3))
    for subtype in ("PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE"):
        soundfile.write(HERE / f"{subtype.lower()}-big.wav", sound, 8000, subtype, "BIG")
    for subtype in ("PCM_24", "FLOAT"):
        soundfile.write(HERE / f"{subtype.lower()}-extensible.wav", sound, 48000, subtype, format="WAVEX")
    scipy.io.wavfile.write(HERE / "scipy-int16.wav", 44100, (32767 * sound[:, :2]).astype("i2"))
    scipy.io.wavfile.write(HERE / "scipy-float32.wav", 16000, sound[:, 0].astype("f4"))
    soundfile.write(HERE / "refused-ulaw.wav", sound, 8000, "ULAW")
    soundfile.write(HERE / "refused-rf64.wav", sound, 8000, format="RF64")
    paths = [path for path in sorted(HERE.glob("*.wav")) if not path.name.startswith("refused")]
    read = {path.name: soundfile.read(path, always_2d=True) for path in paths}
    return {name: {"sampleRate": rate, "channels": samples.T.tolist()} for name, (samples, rate) in read.items()}


def stl_case():
    mesh = stl.Mesh(np.zeros(2, stl.Mesh.dtype))
    mesh.vectors[:] = RANDOM.integers(-9, 9, (2, 3, 3)) / 4
    mesh.save(str(HERE / "binary.stl"), mode=stl.Mode.BINARY)
    mesh.save(str(HERE / "text.stl"), mode=stl.Mode.ASCII)
    return mesh.vectors.ravel().tolist()


def netcdf(values, fill=None, **attributes):
    """The stored bytes of a variable to which netCDF4 wrote the values, and what it reads back."""
    file = netCDF4.Dataset("memory", "w", format="NETCDF3_CLASSIC", memory=0)
    file.createDimension("x", len(values))
    variable = file.createVariable("v", "i2", "x", fill_value=fill)
    variable.setncatts(attributes)
    variable[:] = np.ma.array(np.nan_to_num(values), mask=np.isnan(values))
    read = variable[:].tolist()
    stored = scipy.io.netcdf_file(io.BytesIO(file.close())).variables["v"].data.tobytes()
    attributes |= {} if fill is None else {"_FillValue": fill}
    return {"attributes": attributes, "bytes": stored.hex(), "values": read}


def netcdf_cases():
    values, packing = [273.25, np.nan, -1500, 2000], {"scale_factor": 0.125, "add_offset": 273.0}
    cases = [netcdf(values, fill, **packing) for fill in (-32768, -9999, 32767, None)]
    return cases + [netcdf([5, np.nan, -7], 0), netcdf(values, missing_value=-1, **packing)]


def anndata_files():
    counts = np.array([[1, 0, 2], [0, 0, 3], [4, 5, 6]], "f4")
    cells = anndata.AnnData(scipy.sparse.csr_matrix(counts), layers={"csc": scipy.sparse.csc_matrix(counts), "dense": counts})
    cells.var_names = np.array(["CD4", "CD8A", "MS4A1"], object)
    cells.write_h5ad(HERE / "cells.h5ad")


anndata_files()
answers = {"dicom": dicom_cases(), "las": las_cases(), "wav": wav_cases(), "stl": stl_case(), "netcdf": netcdf_cases()}
answers["versions"] = {name: version(name) for name in "pydicom laspy scipy soundfile numpy-stl netCDF4 anndata".split()}
lines = [f"  {json.dumps(name)}: {json.dumps(answer)}" for name, answer in answers.items()]
(HERE / "answers.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
