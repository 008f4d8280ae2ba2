"""What the launcher prints when real programs end, and which logs it takes that from."""
import os
import pty
import re
import shlex
import shutil
import signal
import subprocess
import sys

import pytest

from harness import POCL, VENDORS, line_of
from e2e.launcher.launching import BUILD, CLBLAME, clblame, headlines, probe

ON_POCL = POCL | {"OCL_ICD_VENDORS": VENDORS, "OCL_ICD_FILENAMES": None}
# The probes' quickest ways to an error and to a note.
ERROR = shlex.quote(str(probe("api_error")))
NOTE = f"{ERROR} query"

pytestmark = pytest.mark.allows("api-error", severity=("error", "note"))


def shell(folder, script, *flags, **options):
    return clblame(folder, *flags, "sh", "-c", script, **options)


@pytest.mark.allows("device-fault")
def test_a_late_error_is_blamed(tmp_path):
    result = clblame(tmp_path, "--", probe("far_write"))
    assert (result.returncode, headlines(result.stderr)) == (1, ["error[device-fault]"])
    cause, symptom = result.stderr.split("\nerror[")[1].split("seen as CL_OUT_OF_RESOURCES")
    assert f"far_write.c:{line_of('probes/far_write.c', 'culprit')}\n" in cause
    assert f"far_write.c:{line_of('probes/far_write.c', 'symptom')}\n" in symptom
    assert "clblame: 1 error, 0 warnings, 0 notes in 1 process; " in result.stderr
    assert list(tmp_path.glob("tmp/*")) == []


@pytest.mark.allows("device-fault")
@pytest.mark.allows("released-object")
@pytest.mark.allows("build-failure")
@pytest.mark.parametrize("name", ["far_write", "api_error", "released_object", "build_failure"])
def test_a_finding_is_shown_as_the_text_log_has_it(tmp_path, name):
    result = clblame(tmp_path, "--log=text", probe(name))
    [shown] = re.findall(r"^error\[.*?\n\n", result.stderr, re.MULTILINE | re.DOTALL)
    logged = (tmp_path / "text").read_text().splitlines()
    assert [line for line in shown.splitlines() if line not in logged and "  happened " not in line] == []


def test_a_correct_program_gets_one_line(tmp_path):
    result = clblame(tmp_path, "--exitcode=9", probe("far_write"), "fixed")
    assert result.returncode == 0 and "result=1\n" in result.stdout
    assert re.fullmatch(r"clblame: 0 errors, 0 warnings, 0 notes in 1 process; \d+ calls, 1 launch\n",
                        result.stderr)
    assert clblame(tmp_path, "--quiet", probe("far_write"), "fixed").stderr == ""


@pytest.mark.allows("device-fault")
def test_a_crash_is_reported_and_passed_on(tmp_path):
    result = clblame(tmp_path, probe("far_write"), env=ON_POCL)
    assert (result.returncode, headlines(result.stderr)) == (-signal.SIGSEGV, ["error[device-fault]"])
    assert "seen as SIGSEGV" in result.stderr and "was ended by signal 11" in result.stderr


def test_all_processes_are_shown_worst_first(tmp_path):
    result = shell(tmp_path, f"{NOTE}; cd /; {ERROR} & {ERROR} & wait", "--log=off", "--exitcode=9")
    assert (result.returncode, headlines(result.stderr)) == (9, ["error[api-error]", "note[api-error]"])
    assert "happened 2 times in 2 of 3 processes: api_error[" in result.stderr
    assert re.search(r"(?m)^note\[.* at api_error\.c:\d+\n  error .*\n  note .*\nclblame: ", result.stderr)


def test_the_programs_own_failure_beats_exitcode(tmp_path):
    assert shell(tmp_path, f"{ERROR}; exit 3", "--exitcode=9").returncode == 3


def test_a_log_on_stderr_is_not_repeated(tmp_path):
    result = shell(tmp_path, ERROR, "--log=stderr")
    assert headlines(result.stderr) == ["error[api-error]"] and "clblame: 1 error" in result.stderr


@pytest.mark.parametrize("pattern", ["stderr", "/dev/stdout"])
def test_json_that_cannot_be_read_back(tmp_path, pattern):
    result = shell(tmp_path, ERROR, f"--json={pattern}")
    assert '"rule":"api-error"' in result.stdout + result.stderr and "no OpenCL call" not in result.stderr


@pytest.mark.parametrize("pattern", ["all.jsonl", "%e.%h.%p.jsonl", "[a]*%%.%p.jsonl"])
def test_only_this_runs_records_are_shown(tmp_path, pattern):
    folder = tmp_path / "100%p [odd]"
    folder.mkdir()
    earlier = shell(folder, f"cd /; {ERROR}", f"--json={pattern}", "--log=off")
    assert headlines(earlier.stderr) == ["error[api-error]"]
    # A second launcher stands for a run that goes on at the same time.
    other = shlex.join([str(CLBLAME), f"--json={pattern}"])
    result = shell(folder, f"{other} {ERROR} 2>/dev/null; {NOTE}", f"--json={pattern}")
    assert headlines(result.stderr) == ["note[api-error]"] and "in 1 process;" in result.stderr
    assert "in 2 of 3 processes" in clblame(folder, "report", ".").stdout


def test_a_log_that_the_program_starts_afresh(tmp_path):
    shell(tmp_path, NOTE, "--json=out.jsonl")
    result = shell(tmp_path, f": >out.jsonl; {ERROR}; {ERROR}", "--json=out.jsonl")
    assert "happened 2 times in 2 of 2 processes" in result.stderr


def test_other_files_that_fit_the_pattern_are_left_alone(tmp_path):
    result = shell(tmp_path, NOTE, "--json=out.%p", "--log=out.%p.txt")
    assert result.stderr.startswith("note[api-error]") and "not a JSON log" not in result.stderr


def test_the_log_of_a_process_that_still_runs_is_kept(tmp_path):
    (tmp_path / "daemon.py").write_text(
        "import ctypes, os\n"
        "ctypes.CDLL('libOpenCL.so.1').clGetPlatformIDs(0, None, ctypes.byref(ctypes.c_uint()))\n"
        "open('ready', 'w').close()\n"
        "open('finish').read()\n")
    os.mkfifo(tmp_path / "ready")
    os.mkfifo(tmp_path / "finish")
    result = shell(tmp_path, f"{sys.executable} daemon.py >/dev/null 2>&1 & cat ready")
    (tmp_path / "finish").write_text("")
    [log] = tmp_path.glob("tmp/*.jsonl")
    assert f"is still running; for its later findings: clblame report {log}\n" in result.stderr


@pytest.mark.allows("out-of-bounds")
def test_a_cached_pyopencl_program_is_still_checked(tmp_path):
    (tmp_path / "script.py").write_text(
        "import pyopencl as cl\n"
        "context = cl.create_some_context(interactive=False)\n"
        "queue = cl.CommandQueue(context)\n"
        "program = cl.Program(context, 'kernel void peek(global int *a) { a[0] = a[16]; }').build()\n"
        "buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE, 64)\n"
        "program.peek(queue, (1,), None, buffer).wait()\n")
    env = ON_POCL | {"XDG_CACHE_HOME": tmp_path / "cache", "PYOPENCL_NO_CACHE": None,
                     "PYOPENCL_CTX": "Portable"}
    assert clblame(tmp_path, "script.py", command=sys.executable, env=env).returncode == 0
    if not list(tmp_path.glob("cache/pyopencl/**/binary")):
        pytest.skip("this pyopencl leaves caching to PoCL")
    result = clblame(tmp_path, "--bounds", sys.executable, "script.py", env=env)
    assert "error[out-of-bounds]" in headlines(result.stderr) and "script.py:6" in result.stderr
    assert "1 launch (accesses checked in 1)" in result.stderr


@pytest.mark.parametrize("flags, env, on_terminal, colored", [
    ([], {}, True, True), ([], {"NO_COLOR": ""}, True, True), ([], {"NO_COLOR": "1"}, True, False),
    ([], {"TERM": "dumb"}, True, False), (["--color=never"], {}, True, False), ([], {}, False, False),
    (["--color=always"], {"NO_COLOR": "1"}, False, True)])
def test_colour(tmp_path, flags, env, on_terminal, colored):
    screen, stderr = pty.openpty() if on_terminal else os.pipe()
    shell(tmp_path, ERROR, *flags, env=env, stderr=stderr)
    os.write(stderr, b"\0")
    text = b""
    while not text.endswith(b"\0"):
        text += os.read(screen, 4096)
    os.close(screen)
    os.close(stderr)
    assert (b"\x1b[1;31merror[api-error]\x1b[0m" in text) == (b"\x1b" in text) == colored
    assert headlines(re.sub("\x1b.*?m", "", text.decode())) == ["error[api-error]"]


@pytest.mark.parametrize("program", ["true", "false"])
def test_no_call_was_seen(tmp_path, program):
    said = clblame(tmp_path, program).stderr
    assert said.startswith("clblame: no OpenCL call was seen") and "sudo" in said
    assert ("failed before its first call" in said) == (program == "false")


def test_a_static_program_is_recognised(tmp_path):
    subprocess.run(["cc", "-static", "-x", "c", "-", "-o", tmp_path / "still"], input=b"int main(void) {}",
                   check=True)
    said = clblame(tmp_path, "still", env={"PATH": f"/missing:{tmp_path}"}).stderr
    assert "no OpenCL call was seen: still is linked statically" in said


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_set_user_id_program_is_recognised(tmp_path):
    program = shutil.copy("/bin/true", tmp_path)
    os.chown(program, 65534, -1)
    os.chmod(program, 0o4755)
    assert "is set-user-ID" in clblame(tmp_path, program).stderr


@pytest.mark.parametrize("name", ["my tools", "a:b", "$LIB"])
def test_a_path_that_ld_preload_cannot_hold(tmp_path, name):
    (tmp_path / name).mkdir()
    for file in ("clblame", "libclblame.so"):
        shutil.copy(BUILD / file, tmp_path / name)
    (tmp_path / "link").symlink_to(tmp_path / name / "clblame")
    for command in (tmp_path / name / "clblame", tmp_path / "link"):
        result = shell(tmp_path, f"cd /; {ERROR}", "--log=off", command=command)
        assert headlines(result.stderr) == ["error[api-error]"] and "ld.so" not in result.stderr
    [alias] = tmp_path.glob("tmp/*/*")
    assert alias.resolve() == tmp_path / name and alias.parent.stat().st_mode & 0o777 == 0o700


def test_a_launcher_without_its_library(tmp_path):
    result = clblame(tmp_path, "true", command=shutil.copy(CLBLAME, tmp_path / "alone"))
    assert result.returncode == 2 and "libclblame.so is neither beside" in result.stderr
