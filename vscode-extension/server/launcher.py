"""Starts the bundled server. Any Python 3 can read this file, so that one which is too old can say so."""

import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("spirv-ls needs Python 3.11 or later, and this is " + sys.version.split()[0])

from spirv_ls.cli.main import main

main()
