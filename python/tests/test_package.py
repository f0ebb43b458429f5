"""The installed wheel, and the manual's examples."""

import re
import subprocess
import sys
from pathlib import Path

import skfft

COMMAND = Path(sys.executable).parent / "skfft"


def test_the_manuals_examples_run():
    manual = (Path(__file__).parents[2] / "docs" / "python.md").read_text()
    examples = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    assert examples
    exec("\n".join(examples), {})


def test_the_command_verifies_a_problem():
    subprocess.run([COMMAND, "verify", "r2c 30x40 2 device=cpu"], check=True)


def test_the_command_finds_the_drop_ins():
    program = "import ctypes; [ctypes.CDLL(f'libcufft.so{v}').cufftPlan1d for v in ('', '.11', '.12')];"
    program += "print(open('/proc/self/maps').read())"
    maps = subprocess.check_output([COMMAND, "run", sys.executable, "-c", program], text=True)
    folders = {Path(path).parent for path in re.findall(r"/\S*libcufft\S*", maps)}
    assert folders == {Path(skfft.__file__).resolve().parent / "lib" / "skfft"}
