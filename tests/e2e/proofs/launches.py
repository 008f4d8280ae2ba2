"""The input of run_launches, and which of its launches clblame proves."""
from dataclasses import astuple, dataclass

from harness import BUILD, PRELOAD

FOLDER = BUILD / "tests" / "e2e" / "proofs"
AMPLE = 1 << 14
# PoCL would compile each kernel again for each size of group.
ONE_BUILD = {"POCL_WORK_GROUP_SPECIALIZATION": 0}
SKIPPING = {"LD_PRELOAD": f"{PRELOAD} {FOLDER}/libskip_launches.so"}
HEAD = """\
#define ARGUMENTS global int *out, global const int *in, local int *tile, int n, int m
#define IDS const int x = get_global_id(0), y = get_global_id(1), lx = get_local_id(0), ly = get_local_id(1)
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
kernel void sample(global int *cells, int at) { if (cells[at ^ 0] == 12345) cells[at] = 1; }
"""


@dataclass(frozen=True)
class Launch:
    kernel: str
    width: int = 32
    height: int = 1
    group_width: int = 8  # 0 leaves the choice to the driver
    group_height: int = 1
    offset: int = 0
    n: int = 30
    m: int = 3
    out_bytes: int = AMPLE
    in_bytes: int = AMPLE
    tile_bytes: int = 32
    uploaded_bytes: int = AMPLE
    is_in_place: int = 0
    repeats: int = 0  # earlier launches, in which n is 0
    samples: int = 0  # elements of `out` that are used afterwards


def run_launches(run, source, launches, env):
    lines = "".join(" ".join(map(str, astuple(launch))) + "\n" for launch in launches)
    result = run([FOLDER / "run_launches", source], ONE_BUILD | env, stdin=lines, timeout=900)
    assert result.status == 0, result.stderr
    return result


def which_are_proven(run, source, launches, env):
    result = run_launches(run, source, launches, env | SKIPPING)
    # With no kernel run, the host's own rules may have something to say.
    result.claimed |= {(each["pid"], each["id"], each["rule"]) for each in result.findings}
    assert result.summary["checked_launches"] == result.summary["launches"], result.text
    return [line == "original" for line in result.stdout.split()]
