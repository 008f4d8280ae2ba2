"""Usage: pyopencl_arrays.py [--all]

Array arithmetic with pyopencl. --all adds a reduction and a scan, which PoCL is slow to compile.
"""
import sys

import numpy
import pyopencl
import pyopencl.array
from pyopencl.scan import InclusiveScanKernel

context = pyopencl.create_some_context(interactive=False)
queue = pyopencl.CommandQueue(context)
numbers = numpy.arange(1000, dtype=numpy.int32)

odd = 2 * pyopencl.array.to_device(queue, numbers) + 1
assert (odd.get() == 2 * numbers + 1).all()
print("last odd number", odd.get()[-1])

if "--all" in sys.argv:
    total = pyopencl.array.sum(odd).get()
    squares = InclusiveScanKernel(context, numpy.int32, "a + b", neutral="0")(odd).get()
    assert total == 1000 ** 2 and (squares == (numbers + 1) ** 2).all()
    print("total", total)
