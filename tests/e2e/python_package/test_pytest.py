"""pytest --clblame fails the test that made the launch."""
import re

import pytest

from e2e.python_package.support import call, make_project

TESTS = '''import pytest
from host import put

@pytest.mark.parametrize("index", [4, 0, 5])
def test_never_waits(index): put(index)

@pytest.mark.clblame(expect="out-of-bounds")
@pytest.mark.parametrize("index", [4, 0])
def test_expects(index): put(index)

@pytest.mark.clblame(ignore=["leak", "out-of-bounds"])
def test_ignores(): put(4)

@pytest.mark.clblame(ignore="leak")
def test_ignores_another(): put(4)

@pytest.mark.xfail(strict=True)
def test_known(): put(4)

def test_fails_anyway():
    put(4)
    assert "its own" == "reason"
'''
LATE = '''from host import cl, context, put
gate = cl.UserEvent(context)
def test_first(): put(4, wait_for=[gate])
def test_second(): gate.set_status(cl.command_execution_status.COMPLETE)
'''


def run_pytest(python, folder, tests, *flags):
    make_project(folder)
    (folder / "conftest.py").write_text("import pyopencl\n")
    (folder / "test_it.py").write_text(tests)
    return call(python, folder, "-m", "pytest", "-rA", "--strict-markers", *flags, "test_it.py")


def outcomes(done):
    lines = re.findall(r"(?m)^([A-Z]+) test_it.py::([\w\[\]]+)(?: |$)", done.stdout)
    return {name: outcome for outcome, name in lines}


@pytest.mark.parametrize("flags", [["--clblame"], ["-n2", "--clblame=ALL"]], ids=["alone", "xdist"])
def test_each_test_is_judged_by_its_own_launches(python, tmp_path, flags):
    done = run_pytest(python, tmp_path, TESTS, *flags)
    assert outcomes(done) == {
        "test_never_waits[4]": "FAILED", "test_never_waits[0]": "PASSED", "test_never_waits[5]": "FAILED",
        "test_expects[4]": "PASSED", "test_expects[0]": "FAILED", "test_ignores": "PASSED",
        "test_ignores_another": "FAILED", "test_known": "XFAIL", "test_fails_anyway": "FAILED"}, done.stdout
    assert done.stdout.count('in kernel "put" at put.cl:3: cells[index] = 1;') == 4
    assert "'its own' == 'reason'" in done.stdout and "launches watched: 9" in done.stdout
    assert list(tmp_path.glob("clblame*")) == []
    assert "5 failed" in done.stdout.splitlines()[-1]


def test_a_launch_that_ends_in_a_later_test(python, tmp_path):
    done = run_pytest(python, tmp_path, LATE, "--clblame")
    assert done.returncode == 1 and outcomes(done)["test_second"] == "PASSED"
    assert "FAILED test_it.py::test_first, found after it had ended\nerror[out-of-bounds]" in done.stdout


def test_a_mistake_at_import_is_not_the_first_tests(python, tmp_path):
    test = "from host import cells, cl, numpy, queue\ntry: cl.enqueue_copy(queue, numpy.zeros(99), cells)\n" \
           "except cl.Error: pass\ndef test_it(): pass\n"
    done = run_pytest(python, tmp_path, test, "--clblame=host")
    assert outcomes(done) == {"test_it": "PASSED"} and done.returncode == 1
    assert "FAILED the collection of tests, found after it had ended\nerror[transfer-range]" in done.stdout


def test_a_kernel_that_crashes_pytest(python, tmp_path):
    done = run_pytest(python, tmp_path, "from host import put\ndef test_far(): put(1 << 42)\n",
                      "--clblame=host")
    assert done.returncode < 0 and "error[device-fault]" in done.stdout, done.stdout
    assert 'in phase "test_it.py::test_far"' in done.stdout


def test_a_test_that_fails_to_build_shows_the_files_line(python, tmp_path):
    test = 'from host import cl, context\ndef test_it(): cl.Program(context, "#define cells 1\\n" + ' \
           'open("far/away/from/here/put.cl").read()).build()\n'
    assert "did not build: error: put.cl:1:" in run_pytest(python, tmp_path, test, "--clblame=host").stdout


def test_without_the_flag_nothing_is_loaded(python, tmp_path):
    test = 'import pytest\n@pytest.mark.clblame(expect="leak")\n' \
           'def test_it(): assert "libclblame" not in open("/proc/self/maps").read()\n'
    assert outcomes(run_pytest(python, tmp_path, test)) == {"test_it": "PASSED"}
