"""Holds functions.def and errors.def against the installed Khronos headers."""
import re

import pytest

from preprocessor import compiler, preprocess, rows

# NVIDIA returns this code, and gives it no name.
OUR_OWN_NAMES = {"NVIDIA_DEVICE_FAULT"}


def declared_in(header):
    return set(re.findall(r"\bextern\b[^;(]*\b(cl[A-Z]\w*)\s*\(", preprocess(f"#include <CL/{header}>\n")))


def macros_of(header):
    macros = preprocess(f"#include <CL/{header}>\n", "-dM")
    found = re.findall(r"#define (CL_\w+) \(?(-?\d+)\)?$", macros, re.M)
    return {name: int(value) for name, value in found}


def names_in(scope):
    functions = rows("driver/functions.def", "FN", "name, scope")
    return {name for name, its_scope in functions if its_scope == scope}


def mistyped(table):
    """The functions of a table in the form of functions.def whose type is not the headers' type."""
    done = compiler(f"""
        #include "driver/driver.h"
        #include <CL/cl_ext.h>
        #define CORE(f, ours) _Static_assert(__builtin_types_compatible_p(__typeof__(f), ours), "@" #f);
        #define EXPORTED CORE
        #define EXTENSION(name, ours)
        #define FN(f, scope, handler, flags, result, type, ...) \
            scope(f, type(EACH(AS_PARAMETER, __VA_ARGS__)))
        {table}
        """, "-fsyntax-only")
    wrong = set(re.findall(r"@(cl\w+)", done.stderr))
    assert wrong or done.returncode == 0, done.stderr
    return wrong


def test_the_core_functions_are_those_of_the_header():
    assert names_in("CORE") == declared_in("cl.h")
    assert len(names_in("CORE")) > 100


def test_each_function_is_there_once():
    names = [name for name, in rows("driver/functions.def", "FN", "name")]
    assert len(names) == len(set(names))


def test_each_type_is_the_headers():
    assert mistyped('#include "driver/functions.def"') == set()


@pytest.mark.parametrize("row", [
    "cl_uint, (cl_uint, n, NUMBER), (const cl_event *, list, LIST)",
    "cl_int, (size_t, n, NUMBER), (const cl_event *, list, LIST)",
    "cl_int, (cl_uint, n, NUMBER), (cl_event *, list, LIST)",
    "cl_int, (cl_uint, n, NUMBER)",
])
def test_a_wrong_type_would_be_noticed(row):
    assert mistyped(f"FN(clWaitForEvents, CORE, wait, 0, STATUS, {row})") == {"clWaitForEvents"}


def test_each_error_has_the_headers_code():
    ours = rows("common/errors.def", "ERROR", "code, name")
    theirs = macros_of("opencl.h")
    assert [name for code, name in ours if theirs.get(name) != int(code)] == sorted(OUR_OWN_NAMES)
    assert len({code for code, name in ours}) == len(ours)


def test_each_core_error_is_explained():
    build_statuses = {"CL_BUILD_NONE", "CL_BUILD_ERROR", "CL_BUILD_IN_PROGRESS"}
    theirs = {name for name, value in macros_of("cl.h").items()
              if value < 0 and not name.endswith(("_EXP", "_MIN"))} - build_statuses
    assert len(theirs) > 60
    assert theirs <= {name for code, name in rows("common/errors.def", "ERROR", "code, name")}
