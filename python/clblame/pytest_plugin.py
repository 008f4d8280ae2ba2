"""The option --clblame and the marker clblame of pytest."""
from __future__ import annotations

import os
from collections.abc import Generator

import pytest

from . import _watch
from ._crash_report import CrashReport
from ._pytest_checks import Checks
from ._pytest_summary import Summary

MODES = {"host": "check only the calls", "bounds": "the same as --clblame", "races": "also find data races",
         "uninitialized": "also find uses of unwritten memory", "all": "make every check"}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("clblame", "checks of OpenCL")
    group.addoption("--clblame", action="store_const", dest="clblame", const="bounds",
                    help="fail the tests whose OpenCL calls, or whose kernels' accesses, have an error")
    # Each is an option of its own, or else "--clblame tests/" would take the folder for a value.
    for mode, meaning in MODES.items():
        group.addoption(*(f"--clblame={spelling}" for spelling in (mode, mode.upper(), mode.title())),
                        action="store_const", dest="clblame", const=mode, help=meaning)


def start(mode: str) -> _watch.Watch:
    variables = {} if mode == "host" else {f"CLBLAME_{mode.upper()}": "1"}
    try:
        return _watch.start(variables | {"CLBLAME_LOG": os.environ.get("CLBLAME_LOG", "off")})
    except _watch.TooLateError as error:
        raise pytest.UsageError(f"--clblame: {error}") from None


# Before any conftest.py, which may import pyopencl.
@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, object, None]:
    if early_config.known_args_namespace.clblame:
        start(early_config.known_args_namespace.clblame)
    yield


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "clblame(expect=RULES, ignore=RULES): OpenCL findings that the test "
                                       "must have, or may have")
    if config.option.clblame:
        watch = start(config.option.clblame)
        config.add_cleanup(CrashReport(watch).cancel)
        config.pluginmanager.register(Checks(watch), "clblame-checks")
        config.pluginmanager.register(Summary(), "clblame-summary")
