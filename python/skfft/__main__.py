"""The `skfft` command: hands over to the program that the wheel carries."""

import os
import sys
from pathlib import Path


def main() -> None:
    program = str(Path(__file__).parent / "bin" / "skfft")
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main()
