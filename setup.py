"""Compiles the request path with mypyc, and ships the data folders inside the package."""

import gc
import os
import re
import runpy
import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

COMPILED = runpy.run_path("sim/compiled.py")
DATA_FOLDERS = ("models", "experiments", "calibration")
MYPY_FLAGS = (
    "--config-file=",
    "--cache-dir=" + os.devnull,
    "--follow-imports=silent",
    # Reading numpy and pydantic would double mypyc's time, and their types give no faster code.
    "--no-site-packages",
    "--ignore-missing-imports",
)
C_FLAGS = (
    "-ffp-contract=off",  # fused multiply-add would make compiled results differ from interpreted ones
    "-w",  # a newer compiler's warning is no reason to run interpreted
    "-Wno-misleading-indentation",  # this check takes almost half of gcc's time on the generated code
    *(["-fno-semantic-interposition"] if sys.platform == "linux" else []),  # lets small methods be inlined
)
# Half of the generated C runs only at import, or when Python calls a method or uses an attribute.
# Leaving that half unoptimized saves 40% of the compiler's time and costs a run nothing measurable.
COLD_NAMES = r"CPyPy_|CPyExec_|CPyInit|\w+___top_level__\(|\w+_vtable_setup\(|\w+\(.*\*closure\)"
COLD_FUNCTION = re.compile(rf"^(?=(?:\w[\w *]*)?\b(?:{COLD_NAMES})[^;\n]*$)", re.MULTILINE)
UNOPTIMIZED = """\
#if defined(__clang__)
#define UNOPTIMIZED __attribute__((optnone, noinline))
#elif defined(__GNUC__)
#define UNOPTIMIZED __attribute__((optimize("O0")))
#else
#define UNOPTIMIZED
#endif
"""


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

    def build_extensions(self) -> None:
        """Compiles each C file once, the longest first and on every core. setuptools then only links."""
        library = self.extensions[0]

        def compile_one(source: str) -> str:
            return self.compiler.compile(
                [source],
                self.build_temp,
                include_dirs=library.include_dirs,
                extra_postargs=library.extra_compile_args,
            )[0]

        sources = {source for module in self.extensions for source in module.sources}
        ordered = sorted(sources, key=os.path.getsize, reverse=True)
        with ThreadPoolExecutor(os.cpu_count()) as threads:
            objects = dict(zip(ordered, threads.map(compile_one, ordered), strict=True))
        for module in self.extensions:
            module.sources, module.extra_objects = [], [objects[source] for source in module.sources]
        self.force = self.parallel = True
        super().build_extensions()


def write_unit(name: str, text: str) -> str:
    path = Path("build", f"unit_{name}.c")
    path.write_text(text, encoding="utf-8")
    return path.as_posix()


def unit_of(source: Path) -> str:
    if not source.name.startswith("__native_sim"):
        return "runtime"
    platform = re.search(r"___platforms___(\w+?)___", source.name)
    return platform[1] if platform else "path"


def join_modules(library: Extension) -> None:
    """Makes a few large C files of the many small ones, since calls are inlined only within a file."""
    texts: defaultdict[str, str] = defaultdict(lambda: UNOPTIMIZED)
    for source in map(Path, library.sources):
        text = source.read_text(encoding="utf-8")
        is_generated = source.name.startswith("__native")
        texts[unit_of(source)] += COLD_FUNCTION.sub("UNOPTIMIZED ", text) if is_generated else text
    library.sources = [write_unit(name, text) for name, text in texts.items()]


def join_shims(shims: list[Extension]) -> None:
    """A module's shim only loads the library, so one C file serves all modules whose last names differ."""
    seen: Counter[str] = Counter()
    groups: defaultdict[int, list[Extension]] = defaultdict(list)
    for shim in shims:
        last_name = shim.name.rpartition(".")[2]
        groups[seen[last_name]].append(shim)
        seen[last_name] += 1
    for number, group in groups.items():
        texts = [Path(shim.sources[0]).read_text(encoding="utf-8") for shim in group]
        # Every shim also defines PyInit___init__, which nothing calls.
        unique = [text.replace("PyInit___init__", f"unused_{n}") for n, text in enumerate(texts)]
        unit = write_unit(f"shims_{number}", "".join(unique))
        for shim in group:
            shim.sources = [unit]


def extensions() -> list[Extension]:
    if sys.argv[1:2] in (["egg_info"], ["dist_info"]):
        return []  # pip asks twice for metadata alone
    from mypyc.build import mypycify

    gc.disable()  # looking for garbage among mypy's objects takes seconds, now and at exit
    library, *shims = mypycify(
        [*MYPY_FLAGS, *(os.path.relpath(path) for path in COMPILED["sources"]())],
        opt_level=os.environ.get("ROUTERSIM_OPT_LEVEL", "2"),
        debug_level="0",
        multi_file=True,
        group_name="sim.request_path",
    )
    gc.freeze()
    library.include_dirs.append("build/sim")
    if sys.platform != "win32":
        library.extra_compile_args = [*library.extra_compile_args, *C_FLAGS]
    join_modules(library)
    join_shims(shims)
    return [library, *shims]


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
