"""What the tests of the Python package share."""
import os
import subprocess

PUT = "kernel void put(global int *cells, long index)\n{\n    cells[index] = 1;\n}\n"
HOST = '''import numpy, pyopencl as cl
platform = next(platform for platform in cl.get_platforms() if "Portable" in platform.name)
context = cl.Context(platform.get_devices())
queue = cl.CommandQueue(context)
kernel = cl.Program(context, "// joined\\n" + open("far/away/from/here/put.cl").read()).build().put
cells = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=numpy.zeros(4, numpy.int32))
def put(index, queue=queue, **more):
    kernel(queue, (1,), None, cells, numpy.int64(index), **more)
'''


def make_project(folder):
    """A module `host` whose put(4) writes past the end of a buffer."""
    (folder / "far/away/from/here").mkdir(parents=True)
    (folder / "far/away/from/here/put.cl").write_text(PUT)
    (folder / "host.py").write_text(HOST)


def environment(python):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("CLBLAME_", "PYTEST_"))}
    return kept | {"PATH": f"{python.parent}:{kept['PATH']}", "PYTHONDONTWRITEBYTECODE": "1"}


def call(python, folder, *arguments):
    return subprocess.run([python, *arguments], cwd=folder, env=environment(python), text=True, timeout=300,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
