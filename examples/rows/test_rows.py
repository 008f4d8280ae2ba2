"""This test passes, although its kernel reads one element too many. docs/guide.md walks through it."""
from pathlib import Path

import numpy
import pyopencl
import pyopencl.array


def test_differences():
    queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
    source = "#pragma OPENCL FP_CONTRACT OFF\n" + Path(__file__).with_name("rows.cl").read_text()
    program = pyopencl.Program(queue.context, source).build()
    row = pyopencl.array.to_device(queue, numpy.arange(16, dtype=numpy.float32))
    out = pyopencl.array.empty_like(row)
    program.differences(queue, row.shape, None, out.data, row.data, numpy.int32(len(row)))
    assert (out.get()[:-1] == 1).all()
