"""The start of the program, as `probcalc` or as `python -m probcalc`."""

import gc
from importlib import import_module


def main() -> None:
    gc.disable()  # until the command is loaded, since all that is imported lives to the end
    import_module("probcalc.cli").main()


if __name__ == "__main__":
    main()
