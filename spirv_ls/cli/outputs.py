"""Which file each input of `as` or `dis` is written to."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from spirv_ls.cli.inputs import Input, Run
from spirv_ls.files.sources import TEXT_SUFFIXES, has_suffix, identity, read_plain_file, reads_as_assembly, reason


def plan_outputs(
    run: Run, inputs: list[Input], named: str | None, default: Callable[[Input], Path | None]
) -> dict[Input, Path | None]:
    """Where each input goes; None is standard output. Overwriting an input or another output is refused."""
    if named and len(inputs) > 1:
        run.fail(f"-o takes one input, not {len(inputs)}; use --out-dir")
        return {}
    outputs: dict[Input, Path | None] = {}
    for item in inputs:
        try:
            outputs[item] = default(item) if not named else None if named == "-" else Path(named)
        except OSError as error:
            run.fail(f"nothing is written for {item.name}: {reason(error)}")
    sources = {identity(item.path) for item in inputs if item.path}
    writers: defaultdict[str, list[Input]] = defaultdict(list)
    for item, output in outputs.items():
        if output is not None:
            writers[identity(output)].append(item)
    for target, items in writers.items():
        distinct = {identity(Path(item.name)) for item in items}
        if target in sources or len(distinct) > 1:
            why = "is an input" if target in sources else f"would be written by {' and '.join(i.name for i in items)}"
            run.fail(f"{outputs[items[0]]} {why}")
            for item in items:
                del outputs[item]
    return outputs


def would_destroy(run: Run, named: str | None, kind: str, is_input: Callable[[Path, bytes], bool]) -> bool:
    """Refuse an output that holds what the command reads: `-o *.spvasm`, with the name forgotten, gives one."""
    try:
        if not named or named == "-" or not is_input(Path(named), read_plain_file(Path(named))):
            return False
    except OSError:
        return False  # there is no such file yet, or it is a device
    run.fail(f"-o would replace {named}, which holds {kind}; is the output's name missing?")
    return True


def holds_assembly(path: Path, content: bytes) -> bool:
    return has_suffix(path.name, TEXT_SUFFIXES) or reads_as_assembly(content)
