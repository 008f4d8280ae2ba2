"""Runs the clblame command, and makes up logs for it to read."""
import json
import os
import re
import subprocess

from harness import BUILD, GPU, POCL, Run, require_claims
from preprocessor import rows

CLBLAME = BUILD / "clblame"
# The command runs on the test driver unless it is told otherwise.
ON_POCL = {name: os.environ.get(name) for name in GPU} | POCL
HEADLINE = (r"(?m)^(?P<severity>error|warning|note)\[(?P<rule>.*?)\]: (?P<message>.*?)"
            r"(?: \((?P<certainty>proven|likely|candidates)\)|$)")


def environment(folder, extra=None):
    """The tests' own, with nothing that steers clblame, and its temporary files in folder/tmp."""
    (folder / "tmp").mkdir(exist_ok=True)
    kept = {name: value for name, value in os.environ.items()
            if not name.startswith("CLBLAME_") and name not in ("LD_PRELOAD", "NO_COLOR")}
    full = kept | GPU | {"TMPDIR": folder / "tmp", "TERM": "xterm"} | (extra or {})
    return {name: str(value) for name, value in full.items() if value is not None}


def clblame(folder, *arguments, env=None, command=CLBLAME, **options):
    options = {"input": "", "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    done = subprocess.run([str(part) for part in (command, *arguments)], cwd=folder,
                          env=environment(folder, env), text=True, errors="replace", timeout=120, **options)
    # The findings that it showed for a program must be claimed like any others, by the "allows" marker.
    shown = [{"type": "finding", "pid": 0, "id": number, **match.groupdict()}
             for number, match in enumerate(re.finditer(HEADLINE, done.stderr or ""))]
    require_claims(Run(done.returncode, done.stdout, done.stderr, "", shown))
    return done


def probe(name):
    return BUILD / "probes" / name


def headlines(text):
    return re.findall(r"^((?:error|warning|note)\[.*?\]): ", text, re.MULTILINE)


OPTIONS = [(kind, variable, flag)
           for kind, _, variable, flag in rows("common/options.def", "OPTION", "kind, field, variable, flag")]
OWN_FLAGS = [flag for _, _, flag in rows("launcher/cli/flags.def", "FLAG", "field, commands, flag")]
FLAGS = sorted({flag for _, _, flag in OPTIONS} | set(OWN_FLAGS))
RULES = [id for _, id in rows("common/rules.def", "RULE", "constant, id")]
ERRORS = rows("common/errors.def", "ERROR", "code, name")


def site(line=212, file="/project/src/solver.c", call="clEnqueueNDRangeKernel", **more):
    stack = [{"function": "scatter_rows", "file": file, "line": line},
             {"function": "main", "file": "/project/src/main.c", "line": 58}]
    return {"call": call, "kernel": "scatter", "stack": stack} | more


def finding(rule="device-fault", severity="error", **more):
    record = {"type": "finding", "id": 1, "rule": rule, "severity": severity, "certainty": "proven",
              "message": "launch 7 died", "culprit": site()} | more
    return {key: value for key, value in record.items() if value is not None}


def lines_of(*records, pid=100, host="node1", counts=None, ended=True):
    """The log of one process. counts maps the ids of findings to how often they happened."""
    header = {"type": "header", "program": "solver", "host": host, "folder": "/project/run"}
    summary = {"type": "summary", "calls": 20, "launches": 2,
               "counts": [{"id": id, "count": count} for id, count in (counts or {}).items()]}
    records = [header, *records, *([summary] if ended else [])]
    return [json.dumps({"schema": 1, "pid": pid} | record, separators=(",", ":")) + "\n"
            for record in records]


def write_log(path, *records, **options):
    path.write_text("".join(lines_of(*records, **options)))
    return path
