"""What an overrun's report gives as its cause: the test that let it through, or a short upload."""
import re

import pytest

from assertions import assert_blames, assert_clean
from e2e.bounds.rewriter import output_of
from e2e.bounds.support import CHECKED
from harness import assert_at, probe

HEAD = "kernel void k(global int *p, global int *q, global int *r, int n, int w) {"
IDS = "int i = get_global_id(0), y = get_global_id(1);"


def check_of(body, helpers=""):
    """What --list-checks says of the one write of the source."""
    listed = output_of(f"{helpers} {HEAD} {IDS} {body} }}", "--list-checks")
    [site] = [line for line in listed.splitlines() if ": write" in line]
    return site


@pytest.mark.parametrize("body, guard", [
    ("if (i <= n) p[i] = 0;", "i <= n"),
    ("if (n <= 8) p[n] = 0;", "n <= 8"),
    ("if (i > n) { return; } if (n < 9) p[i] = 0;", "i > n"),
    ("for (; i <= n; i++) if (i & 1) p[i + 1] = 0;", "i <= n"),
    ("n = i <= 8 ? p[i] = 0 : 0;", "i <= 8"),
    ("if (i > n) n++; else p[i] = 0;", "i > n"),
    ("if (!(i <= n)) return; int at = 2 * i; p[at] = 0;", "!(i <= n)"),
    ("if (i >= n) return; for (int j = 0; j < w; j++) p[i / w * w + j] = 0;", "i >= n"),
    ("if (i >= n) return; for (int j = 0; j <= w; j++) p[i * w + j] = 0;", "j <= w"),
    ("if (y <= n) if (i < w) p[y * w + i] = 0;", "y <= n"),
    ("if (i < n) for (int j = 0; j < 4; j++) if (i + j <= n) p[i + j] = 0;", "i + j <= n"),
    ("if (i > n) n++; p[i] = 0;", None),
    ("if (i > n) p[i] = 0;", None),
    ("if ((p[i] = 0) < i) return;", None),
    ("if (i < n) p[q[i]] = 0;", None),
    ("if (i < w) p[y * w + i] = 0;", None),
    ("for (int j = 0; j < 4; j++) p[i + j] = 0;", None),
    ("if (i < n) for (int j = -2; j <= 2; j++) p[i + j] = 0;", None),
])
def test_the_guard_is_the_one_that_limits_the_index(body, guard):
    assert check_of(body).partition(", guarded by <source>:1: ")[2] == (guard or "")


@pytest.mark.parametrize("body, guard", [
    ("if (i >= 0) if (i < n) p[i - 1] = 0;", "i >= 0"),
    ("if (i < 1) return; p[i - 2] = 0;", "i < 1"),
    ("if (i < n) p[i - 1] = 0;", None),
])
def test_an_access_before_the_start_has_a_guard_of_its_own(body, guard):
    assert re.findall(r"guarded below by <source>:1: ([^,]*)", check_of(body)) == ([guard] if guard else [])


@pytest.mark.parametrize("body, arguments", [
    ("p[q[i]] = r[i];", [1]),
    ("p[p[i]] = 0;", [0]),
    ("global int *row = q + w; int at = 0; at += row[i]; p[at] = 0;", [1]),
    ("for (int j = 0; j < r[i]; j++) p[j] = 0;", [2]),
    ("int v = q[i]; p[i] = v;", []),
    ("put(p, r[i] + q[i]);", [1, 2]),
    ("global int *own = &p[i]; *own = q[i];", []),
])
def test_the_buffers_that_an_index_comes_from(body, arguments):
    site = check_of(body, "void put(global int *to, int at) { to[at] = 0; }")
    assert list(map(int, re.findall(r"indexed by argument (\d+)", site))) == arguments


@pytest.mark.parametrize("variant", ["stale", "pieces"])
def test_an_index_from_a_short_upload_names_it(run, device, variant):
    source = "probes/partial_upload.c"
    overrun = assert_blames(run(probe("partial_upload", variant), device | CHECKED), "out-of-bounds", source)
    [upload] = overrun["related"]
    assert_at(upload, source, "upload")
    assert "upload all" in overrun["next"] and any("first 4000 bytes" in line for line in overrun["details"])
    assert_clean(run(probe("partial_upload", variant, "fixed"), device | CHECKED))
