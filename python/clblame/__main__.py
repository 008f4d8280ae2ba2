"""The clblame command."""
import os
import sys

from ._native import LAUNCHER


def main() -> None:
    os.execv(LAUNCHER, ["clblame", *sys.argv[1:]])


if __name__ == "__main__":
    main()
