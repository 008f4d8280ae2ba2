import itertools

import pytest

from harness import run_in


@pytest.fixture
def run(tmp_path):
    """run(command, env, ...) gives a harness.Run; each call gets a folder of its own."""
    numbers = itertools.count()

    def in_next_folder(command, env=None, **options):
        return run_in(tmp_path / f"run{next(numbers)}", command, env or {}, **options)

    return in_next_folder
