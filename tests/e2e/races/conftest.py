from e2e.bounds.conftest import device  # noqa: F401
