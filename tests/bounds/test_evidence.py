"""Real programs give the same results with the checks on, and nearly all their kernels are checked."""
import re

import pytest

from apps.catalog import APPS, PIGLIT, piglit, run_app
from bounds.support import CHECKED, notices

pytestmark = pytest.mark.slow

# Bad accesses that these programs really make. docs/bounds.md says how each was settled.
KNOWN = {}

BUILT_INS = [piglit(f"built-in-{path.stem}", [PIGLIT / "bin" / "cl-program-tester", path], '{"result"')
             for pattern in ["tests/cl/program/execute/builtin/*/*.cl", "generated_tests/cl/v*/*.cl"]
             for path in sorted(PIGLIT.glob(pattern))]


@pytest.mark.parametrize("app", [app for app in APPS + BUILT_INS], ids=lambda app: app.name)
def test_app_with_checks(app, tmp_path):
    bare = run_app(app, tmp_path / "bare", preload=False)
    assert app.proof in bare.stdout, bare.stdout + bare.stderr
    result = run_app(app, tmp_path / "checked", CHECKED)
    summaries = result.of_type("summary")
    checked, launches = (sum(each[field] for each in summaries) for field in ("checked_launches", "launches"))
    print(f"{app.name}: {checked} of {launches} launches checked")

    found = {(each["rule"], each["culprit"]["kernel"]) for each in result.errors if "access" in each}
    assert found == KNOWN.get(app.name, set()), result.text
    assert result.status == bare.status, result.stderr
    assert app.steady(result.stdout).splitlines() == app.steady(bare.stdout).splitlines()
    assert checked == launches or not app.correct, notices(result)
