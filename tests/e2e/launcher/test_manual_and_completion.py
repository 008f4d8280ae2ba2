"""The files that are generated from the tables, as man, bash and zsh read them."""
import os
import pty
import re
import select
import shlex
import subprocess

import pytest

from e2e.launcher.launching import BUILD, FLAGS, OPTIONS, RULES, clblame, environment

SHARE = BUILD / "share"
PATIENCE = 60
SETUP = {
    "bash": f"source {shlex.quote(str(SHARE / 'clblame.bash'))}",
    "bash-completion": "source /usr/share/bash-completion/bash_completion; "
                       f"source {shlex.quote(str(SHARE / 'clblame.bash'))}",
    "zsh": "fpath=($PWD/functions $fpath); autoload compinit; compinit -u -D; bindkey -e",
}
# What is typed, and what the line must then be.
COMPLETIONS = {
    "--bou\t": "--bounds",
    "--hang-s\t5": "--hang-seconds=5",
    "--sync --limits=h200.cl\t": "--sync --limits=h200.clinfo",
    "--color=al\t": "--color=always",
    "--bounds -- my-sol\t": "--bounds -- my-solver",
    "--exitcode=9 my-sol\t": "--exitcode=9 my-solver",
    "-- my-solver h200.cl\t": "-- my-solver h200.clinfo",
    "explai\t": "explain",
    "explain device-f\t": "explain device-fault",
    "explain CL_OUT_OF_R\t": "explain CL_OUT_OF_RESOURCES",
    "report --sar\tout": "report --sarif=out",
    "report --bou\t": "report --bou",
    "report rank\t": "report rank0.jsonl",
}


def test_the_manual_has_every_flag_variable_and_rule(tmp_path):
    page = clblame(tmp_path, "--warnings=w", "-l", SHARE / "clblame.1", command="man",
                   env={"MANWIDTH": 500, "LC_ALL": "C"})
    assert (page.returncode, page.stderr) == (0, "")
    expected = {f"--{flag}" for flag in FLAGS} | {variable for _, variable, _ in OPTIONS} | set(RULES)
    assert expected - set(re.split(r"[\s=,]+", page.stdout)) == set()
    assert "The usual cause is an access far outside a buffer" in page.stdout


def read_until(terminal, pattern):
    screen = ""
    while not (found := re.search(pattern, screen)):
        assert select.select([terminal], [], [], PATIENCE)[0], screen
        screen += os.read(terminal, 4096).decode()
    return found


@pytest.mark.parametrize("kind", SETUP)
def test_completion_in_a_real_shell(tmp_path, kind):
    for folder in ("bin", "functions"):
        (tmp_path / folder).mkdir()
    for file in ("h200.clinfo", "rank0.jsonl", "bin/my-solver"):
        (tmp_path / file).touch(0o755)
    (tmp_path / "functions/_clblame").symlink_to(SHARE / "clblame.zsh")
    command = ["zsh", "-f"] if kind == "zsh" else ["bash", "--norc", "--noprofile"]
    env = environment(tmp_path, {"HOME": tmp_path, "PATH": f"{tmp_path}/bin:/usr/bin:/bin"})
    terminal, far_end = pty.openpty()
    with subprocess.Popen(command, cwd=tmp_path, env=env, stdin=far_end, stdout=far_end, stderr=far_end,
                          start_new_session=True) as shell:
        try:
            os.write(terminal, f"{SETUP[kind]}; PS1=$'\\x40 '; clblame() {{ echo \"<<$*>>\"; }}\n".encode())
            completed = {}
            read_until(terminal, "@ ")
            for typed in COMPLETIONS:
                os.write(terminal, f"clblame {typed}\n".encode())
                completed[typed] = read_until(terminal, r"<<(.*)>>[^@]*@ ")[1]
        finally:
            shell.kill()
    os.close(terminal)
    os.close(far_end)
    assert completed == COMPLETIONS
