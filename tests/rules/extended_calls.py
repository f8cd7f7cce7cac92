"""A short way to write extended instructions, and what is wrong with them."""


def call(imported, row, message="", code="extended-type"):
    """An `OpExtInst` from "result name operands", with a marker under the word that ends in `!`."""
    result, name, *operands = row.split()
    line = " ".join(["%x = OpExtInst", result, imported, name, *operands])
    if "!" not in line:
        return line
    end = line.index("!")
    start = line.rindex(" ", 0, end) + 1
    return f"{line.replace('!', '')}\n;{' ' * (start - 1)}{'^' * (end - start)} {code}: {message}"
