"""Usage: ctypes_host.py LOADER PyDLL|CDLL

Asks for a kernel that does not exist, on the main thread and on another. PyDLL holds the GIL during
a call and CDLL releases it. Runs on every CPython from 2.7 on, with no package installed.
"""
import ctypes
import sys
import threading
from ctypes import byref, c_char_p, c_int, c_uint64, c_void_p

CL_DEVICE_TYPE_ALL = 0xFFFFFFFF

loader = getattr(ctypes, sys.argv[2])(sys.argv[1])
for name in ["clCreateContext", "clCreateProgramWithSource", "clCreateKernel"]:
    getattr(loader, name).restype = c_void_p


def build():
    platform, device = c_void_p(), c_void_p()
    assert loader.clGetPlatformIDs(1, byref(platform), None) == 0
    assert loader.clGetDeviceIDs(platform, c_uint64(CL_DEVICE_TYPE_ALL), 1, byref(device), None) == 0
    context = c_void_p(loader.clCreateContext(None, 1, byref(device), None, None, None))
    source = c_char_p(b"kernel void twice(global int *data, int count) {}")
    program = c_void_p(loader.clCreateProgramWithSource(context, 1, byref(source), None, None))
    assert loader.clBuildProgram(program, 0, None, None, None, None) == 0
    return program


def misspell(program):
    code = c_int()
    loader.clCreateKernel(program, b"twise", byref(code))  # /* @misspell */
    print("code %d" % code.value)


def misspell_on_thread(program):
    loader.clCreateKernel(program, b"thrice", None)  # /* @thread */
    print("thread done")


def main():
    program = build()
    misspell(program)  # /* @main */
    thread = threading.Thread(target=misspell_on_thread, args=[program])
    thread.start()
    thread.join()


main()
