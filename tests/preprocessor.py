"""Runs the C compiler on a piece of source, and reads the project's .def tables through its preprocessor."""
import ast
import os
import shlex
import subprocess

from harness import ROOT

COMPILER = [*shlex.split(os.environ.get("CC", "cc")), "-std=c11", f"-I{ROOT}", f"-I{ROOT / 'shim'}",
            "-w", "-xc",
            "-DCL_TARGET_OPENCL_VERSION=300", "-DCL_USE_DEPRECATED_OPENCL_1_0_APIS"]


def compiler(source, *options):
    return subprocess.run([*COMPILER, *options, "-"], input=source, capture_output=True, text=True)


def preprocess(source, *options):
    done = compiler(source, "-E", "-P", *options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def value_of(field):
    return None if field == "NULL" else ast.literal_eval(field) if field.startswith('"') else field


def rows(table, macro, fields):
    """The first fields of each row of a .def file: strings joined and unquoted, and None for NULL."""
    marked = fields.replace(",", " @@ ")
    text = preprocess(f'#define {macro}({fields}, ...) @row@ {marked}\n#include "{table}"\n')
    found = [[value_of(field.strip()) for field in row.split("@@")] for row in text.split("@row@")[1:]]
    assert found
    return found
