"""The `spinseek` command that pip installs. It replaces itself with the native program.

This module stands outside the package, because importing that would wait for numpy.
"""

import os
import signal
import sys
from typing import NoReturn


def main() -> NoReturn:
    # Python ignores this signal, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    program = os.path.join(os.path.dirname(__file__), "spinseek", "spinseek")
    os.execv(program, [program, *sys.argv[1:]])
