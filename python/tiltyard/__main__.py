"""The `tiltyard` command."""

import signal
import sys

from . import _native


def main() -> int:
    # The command sees to Ctrl-C itself. Python's handler would only run once it had finished.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["tiltyard", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
