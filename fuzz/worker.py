"""One libFuzzer process: `python -m fuzz.worker TARGET FOLDER [LIBFUZZER FLAG…]`."""

import importlib
import pkgutil
import sys
from functools import partial
from pathlib import Path

import atheris


def main(name: str, folder: Path, flags: list[str]) -> None:
    with atheris.instrument_imports(include=["sotabook"]):
        from fuzz.findings import try_input
        from fuzz.mutation import Mutator, dictionary
        from fuzz.targets import TARGETS
        from sotabook import parsers

        # The registry would import these later, and so without coverage.
        for module in pkgutil.walk_packages(parsers.__path__, "sotabook.parsers."):
            importlib.import_module(module.name)

    target = TARGETS[name]
    atheris.Setup(
        [sys.argv[0], str(folder / "corpus"), f"-max_len={target.longest}", *flags],
        partial(try_input, target, folder / "findings"),
        custom_mutator=Mutator(dictionary(target.modules), _flip),
    )
    atheris.Fuzz()


def _flip(data: bytes, longest: int) -> bytes:
    return atheris.Mutate(data, longest)  # Fuzz() replaces this function, so look it up late


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3:])
