"""Real programs print and return the same under clblame, and the correct ones get no error."""
import pytest

from apps.catalog import APPS, run_app

CASES = [pytest.param(app, id=app.name, marks=[] if app.quick else [pytest.mark.slow]) for app in APPS]


@pytest.mark.parametrize("app", CASES)
def test_app(app, tmp_path, capsys):
    bare = run_app(app, tmp_path / "bare", preload=False)
    assert app.proof in bare.stdout, bare.stdout + bare.stderr
    watched = run_app(app, tmp_path / "watched")

    with capsys.disabled():
        for finding in watched.findings:
            if finding["severity"] == "warning":
                print(f"\n{app.name}: warning[{finding['rule']}]: {finding['message']}")

    assert app.stable(watched.stdout).splitlines() == app.stable(bare.stdout).splitlines(), watched.stderr
    assert watched.status == bare.status, watched.stderr
    assert watched.summary["calls"] > 0
    assert watched.summary["launches"] >= app.launches
    if app.correct:
        assert watched.errors == [], watched.text


def test_every_way_of_loading_has_a_quick_app():
    assert {app.loading for app in APPS if app.quick} == {app.loading for app in APPS}


@pytest.mark.slow
@pytest.mark.parametrize("prefix", ["piglit-api-", "piglit-execute-"])
def test_piglit_was_found(prefix):
    assert any(app.name.startswith(prefix) for app in APPS)
