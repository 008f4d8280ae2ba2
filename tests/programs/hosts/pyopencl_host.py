"""Usage: pyopencl_host.py MISTAKE

Makes one mistake through pyopencl, and prints the error code that it gets.
"""
import os
import sys

import numpy
import pyopencl

SOURCE = "kernel void twice(global int *data) { data[get_global_id(0)] *= 2; }"

platform = next(each for each in pyopencl.get_platforms() if os.environ["PROBE_PLATFORM"] in each.name)
context = pyopencl.Context(platform.get_devices()[:1])
queue = pyopencl.CommandQueue(context)
buffer = pyopencl.Buffer(context, pyopencl.mem_flags.COPY_HOST_PTR, hostbuf=numpy.ones(64, numpy.int32))


def huge_buffer():
    size = 2 * queue.device.max_mem_alloc_size
    pyopencl.Buffer(context, pyopencl.mem_flags.READ_WRITE, size)  # /* @huge_buffer */


def huge_group():
    """The launch passes through pyopencl's own Python code, some of it generated."""
    twice = pyopencl.Program(context, SOURCE).build().twice
    size = 2 * queue.device.max_work_group_size
    twice(queue, (size,), (size,), buffer)  # /* @huge_group */


def long_read():
    """pyopencl releases the GIL for a read, which must be taken back to look at Python's frames."""
    pyopencl.enqueue_copy(queue, numpy.empty(65, numpy.int32), buffer)  # /* @long_read */


def still_mapped():
    """A cached binary would not show that the kernel touches the buffer."""
    twice = pyopencl.Program(context, SOURCE).build(cache_dir=False).twice
    write = pyopencl.map_flags.WRITE
    view = pyopencl.enqueue_map_buffer(queue, buffer, write, 0, (64,), numpy.int32)  # /* @still_mapped */
    twice(queue, (64,), None, buffer).wait()
    del view
    print("code", 0)


try:
    globals()[sys.argv[1]]()
except pyopencl.Error as error:
    print("code", error.code)
