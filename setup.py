"""Compiles the hot layers with mypyc, from the same source.

The extensions are optional: without a C compiler the package installs as plain Python. So it does with SPIRV_LS_PURE=1,
and in an editable install, where a compiled module would hide edits to its source.
"""

import os
import sys
from pathlib import Path

from setuptools import setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

COMPILED = {
    "spec": "model",
    "syntax": "floats instruction literals matcher parser scanner source statement",
    "binary": "decoder encoder listing naming shapes spelling",
    "analysis": "checker context decorations dominators engine facts flow index place skeleton types unused",
    "rules/module": "ids order visibility",
    "rules/flow": "structure",
}


def extensions():
    builds_wheel = {"bdist_wheel", "build_ext"} & set(sys.argv)
    if os.environ.get("SPIRV_LS_PURE") or not builds_wheel or sys.implementation.name != "cpython":
        return []
    from mypyc.build import mypycify

    sources = [f"spirv_ls/{folder}/{name}.py" for folder, names in COMPILED.items() for name in names.split()]
    # The build's environment has none of the libraries that the other layers import.
    flags = ["--config-file=", "--ignore-missing-imports", "--follow-imports=silent"]
    return mypycify([*flags, *sources], opt_level="2", debug_level="0", group_name="spirv_ls.compiled")


class AllOrNothing(build_ext):
    """Each module's extension only loads one shared library, so one built without that would break the package."""

    def run(self):
        try:
            super().run()
        except (BaseError, CCompilerError, OSError) as error:
            self.warn(f"installing spirv-ls as plain Python, which is slower: {error}")
            for output in self.get_outputs():
                Path(output).unlink(missing_ok=True)
            self.extensions = []


setup(ext_modules=extensions(), cmdclass={"build_ext": AllOrNothing})
