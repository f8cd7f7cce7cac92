"""`spirv-ls explain`."""

import argparse
import sys
from textwrap import indent

from spirv_ls.explanations import by_code
from spirv_ls.syntax.wording import did_you_mean, quote, suggest


def run_command(options: argparse.Namespace) -> int:
    if options.code is None:
        print("\n".join(sorted(by_code())))
        return 0
    found = by_code().get(options.code)
    if found is None:
        hint = did_you_mean(suggest(options.code, by_code())) or "; `spirv-ls explain` lists them"
        print(f"spirv-ls: error: {quote(options.code)} is not a diagnostic code{hint}", file=sys.stderr)
        return 2
    print(f"{found.code}\n\n{found.text}")
    if found.wrong:
        wrong, right = (indent(example, "    ") for example in (found.wrong, found.right))
        print(f"\nWrong:\n\n{wrong}\nRight:\n\n{right}", end="")
    return 0
