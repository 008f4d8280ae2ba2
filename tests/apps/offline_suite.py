"""A pytest plugin for the suites of silx and pyFAI, which download their sample data. It makes up samples
instead, so nothing needs the network. A test that compares with a downloaded reference then fails, but its
kernels still run. The only output is a line for each test, with failures explained on stderr.
"""
import sys
from pathlib import Path

import fabio
import numpy
import PIL.Image
import pytest
import scipy.datasets
import scipy.ndimage
from silx.utils.ExternalResources import ExternalResources

GEOMETRY = "poni_version: 2\nDetector: Pilatus100k\nDetector_config: {}\nDistance: 0.2\nPoni1: 0.016\n" \
           "Poni2: 0.04\nRot1: 0\nRot2: 0\nRot3: 0\nWavelength: 1e-10\n"
DETECTOR_SHAPE = (195, 487)


def picture(shape=(512, 512)):
    smooth = scipy.ndimage.gaussian_filter(numpy.random.default_rng(1).random(shape), 5)
    return (255 * (smooth - smooth.min()) / numpy.ptp(smooth)).astype(numpy.uint8)


def diffraction_image():
    counts = numpy.random.default_rng(1).poisson(100, DETECTOR_SHAPE).astype(numpy.int32)
    counts[5::23, 7::31] *= 50
    return fabio.edfimage.EdfImage(data=counts)


def make_sample(_, name):
    path = Path(name).resolve()
    if path.suffix == ".npz":
        numpy.savez(path, data=picture((500 if "sino" in name else 512, 512)).astype(numpy.float32))
    elif path.suffix == ".png":
        PIL.Image.fromarray(picture()).convert("RGB").save(path)
    elif path.suffix == ".poni":
        path.write_text(GEOMETRY)
    elif path.suffix in (".edf", ".cbf"):
        path = path.with_suffix(".edf")
        diffraction_image().write(str(path))
    else:
        pytest.skip(f"{name} cannot be made up")
    return str(path)


def pytest_configure():
    ExternalResources.getfile = make_sample
    scipy.datasets.ascent = picture


def pytest_runtest_setup():
    numpy.random.seed(1)


def pytest_runtest_logreport(report):
    if report.when == "call" or not report.passed:
        print(report.outcome, report.nodeid, flush=True)
    if report.failed:
        print(report.longreprtext, file=sys.stderr)
