"""Compiles the request path with mypyc, and ships the data folders inside the package."""

import os
import runpy
import sys
from pathlib import Path

from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

COMPILED = runpy.run_path("sim/compiled.py")
DATA_FOLDERS = ("models", "experiments", "calibration")
C_FLAGS = (
    "-ffp-contract=off",  # fused multiply-add would make compiled results differ from interpreted ones
    "-Wno-error",  # a newer compiler's warning is no reason to run interpreted
    "-Wno-misleading-indentation",  # this check takes almost half of gcc's time on the generated file
    *(["-fno-semantic-interposition"] if sys.platform == "linux" else []),  # lets small methods be inlined
)


class OptionalBuild(build_ext):
    """Builds every extension or none: without a C compiler the same files run interpreted."""

    def run(self) -> None:
        try:
            super().run()
        except (BaseError, CCompilerError) as error:
            print(f"routersim: not compiled, so it will run interpreted ({error})", file=sys.stderr)
            self.extensions = []
            return
        in_place = self.inplace or self.editable_mode
        package = Path("sim") if in_place else Path(self.build_lib, "sim")
        (package / COMPILED["STAMP"]).write_text(COMPILED["fingerprint"]())


def extensions() -> list[Extension]:
    if sys.argv[1:2] in (["egg_info"], ["dist_info"]):
        return []  # pip asks twice for metadata alone, and generating the C takes 20 s
    from mypyc.build import mypycify

    sources = [os.path.relpath(path) for path in COMPILED["sources"]()]
    modules = mypycify(
        ["--config-file=", "--follow-imports=silent", *sources],
        opt_level=os.environ.get("ROUTERSIM_OPT_LEVEL", "2"),
        debug_level="0",
        group_name="sim.request_path",
    )
    if sys.platform != "win32":
        for module in modules:
            module.extra_compile_args = [*module.extra_compile_args, *C_FLAGS]
    return modules


setup(
    packages=[*find_packages(include=["sim", "sim.*"]), *(f"sim.data.{name}" for name in DATA_FOLDERS)],
    package_dir={"sim": "sim", **{f"sim.data.{name}": name for name in DATA_FOLDERS}},
    package_data={
        "sim": ["py.typed", "**/*.j2", "**/*.css", "**/*.yaml"],
        **{f"sim.data.{name}": ["**/*"] for name in DATA_FOLDERS},
    },
    include_package_data=False,
    ext_modules=extensions(),
    cmdclass={"build_ext": OptionalBuild},
)
