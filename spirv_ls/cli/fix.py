"""`spirv-ls check --fix`."""

import codecs

from spirv_ls.cli.inputs import Loaded, Run
from spirv_ls.cli.modules import Opened
from spirv_ls.files.output import write_file
from spirv_ls.files.sources import read_bytes, reason
from spirv_ls.ide.fixes.fix_all import fix_all
from spirv_ls.ide.insertion import edited_text
from spirv_ls.steps import finish
from spirv_ls.syntax.foreign import other_text_at, stray_line
from spirv_ls.syntax.scanner import Lines
from spirv_ls.syntax.wording import plural


def fix_file(run: Run, loaded: Loaded, opened: Opened) -> Loaded | None:
    """Make the fixes that have one right answer, in place. Return the file as it is now, if that is different."""
    path = loaded.item.path
    if path is None or not path.is_file():
        run.fail(f"cannot fix {loaded.item.name}: it is not a plain file")
        return None
    if loaded.is_binary:
        return None
    if (line := stray_line(Lines(opened.modules.text))) is not None:
        run.say(f"{path} is left as it is: {other_text_at(line)}")
        return None
    fixed = [(module, finish(fix_all(module))) for module in opened.modules.modules]
    text = "".join(edited_text(module.source.lines, edits) for module, (edits, _) in fixed)
    data = codecs.BOM_UTF8 * loaded.data.startswith(codecs.BOM_UTF8) + text.encode("utf-8", "surrogateescape")
    if data == loaded.data:
        return None
    try:
        if read_bytes(path) != loaded.data:
            raise OSError("it changed while it was being checked")
        write_file(path, data)
    except OSError as error:
        run.fail(f"cannot fix {path}: {reason(error)}")
        return None
    run.say(f"{path}: made {plural(sum(fixes for _, (_, fixes) in fixed), 'fix')}")
    return loaded._replace(data=data)
