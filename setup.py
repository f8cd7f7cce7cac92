"""Compiles the hot layers with mypyc, from the same source.

The extensions are optional: if compiling fails in any way, the package installs as plain Python. So it does with
SPIRV_LS_PURE=1, and in an editable install, where a compiled module would hide edits to its source.
"""

import os
import subprocess
import sys
from pathlib import Path

from setuptools import setup
from setuptools.command.build_ext import build_ext

COMPILED = {
    "graphs": "constructs dominators",
    "spec": "grammar model",
    "syntax": "floats id_names instruction literals matcher parser scanner source splitting statement words",
    "binary": "decoder encoder listing naming shapes spelling",
    "engine": "index recording skeleton",
    "model": "imports entry_points pointers decorations facts flow types",
    "checking": "checker context place shapes",
    "diagnostics": "unused",
    "rules/module": "capabilities ids order visibility",
    "rules/flow": "branches functions graph structure",
    "rules/framework": "patterns",
    "rules/shared": "operands",
    "rules/values": "arithmetic composites constants uses",
    "rules/memory": "access chains logical small_types variables",
    "rules/annotations": "conflicts decorations dispatch linkage",
}
FAILURES = (Exception, SystemExit)  # mypyc exits when it cannot compile a source


def fall_back(error):
    print(f"warning: installing spirv-ls as plain Python, which is slower: {error!r}", file=sys.stderr)
    return []


def extensions():
    builds_wheel = {"bdist_wheel", "build_ext"} & set(sys.argv)
    if os.environ.get("SPIRV_LS_PURE") or not builds_wheel or sys.implementation.name != "cpython":
        return []
    sources = [f"spirv_ls/{folder}/{name}.py" for folder, names in COMPILED.items() for name in names.split()]
    # The build's environment has none of the libraries that the other layers import.
    flags = ["--config-file=", "--ignore-missing-imports", "--follow-imports=silent"]
    try:
        from mypyc.build import mypycify

        return mypycify([*flags, *sources], opt_level="2", debug_level="0", group_name="spirv_ls.compiled")
    except FAILURES as error:
        return fall_back(error)


class AllOrNothing(build_ext):
    """Each module's extension only loads one shared library, so one built without that would break the package."""

    def run(self):
        folder = "." if self.inplace else self.build_lib
        try:
            super().run()
            if self.extensions:  # a compiler that does not match this Python can build what does not load
                imports = "import " + ", ".join(extension.name for extension in self.extensions)
                subprocess.run([sys.executable, "-B", "-E", "-S", "-c", imports], cwd=folder, check=True)
        except FAILURES as error:
            for output in self.get_outputs():
                Path(output).unlink(missing_ok=True)
            self.extensions = fall_back(error)


setup(ext_modules=extensions(), cmdclass={"build_ext": AllOrNothing})
