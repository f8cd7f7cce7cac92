// Finds the program that serves the language: an installed one, or else the bundled one.
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { promisify } from "node:util";
import crossSpawn from "cross-spawn";
import * as vscode from "vscode";
import type { Executable } from "vscode-languageclient/node";
import { PATH_SETTING, PYTHON_SETTING } from "./names";

type Command = [string, ...string[]];

interface Launch {
  command: string;
  args: string[];
  options: { cwd: string; windowsVerbatimArguments?: boolean };
  /** On Windows, the file that the command names, if it was found. */
  file?: string;
}

const PROBE_MILLISECONDS = 30_000;
// Where `python3` is too old, as on macOS and RHEL, a newer one is installed beside it under its number.
const PYTHONS: Command[] =
  process.platform === "win32"
    ? [["py", "-3"], ["python"], ["python3"]]
    : [["python3"], ["python3.14"], ["python3.13"], ["python3.12"], ["python3.11"], ["python"]];

/** A program that has been seen to run. Throws an error that tells the user what to do. */
export async function findProgram(bundle: string, log: vscode.LogOutputChannel): Promise<Executable> {
  const path = configured(PATH_SETTING);
  const python = configured(PYTHON_SETTING);
  const pythons: Command[] = python ? [[python]] : PYTHONS;
  // -I and -S keep the user's own packages and PYTHONPATH out of the bundled server.
  const bundled = pythons.map((command): Command => [...command, "-I", "-S", bundle]);
  const candidates: Command[] = path ? [[path]] : [["spirv-ls"], ...bundled];
  let isMissing = false;
  for (const [command, ...args] of candidates) {
    let probe: Launch | undefined;
    try {
      probe = launch(command, [...args, "--version"]);
      const options = { ...probe.options, timeout: PROBE_MILLISECONDS };
      const { stdout } = await promisify(execFile)(probe.command, probe.args, options);
      log.info(`Running ${[command, ...args].join(" ")}: ${stdout.trim()}`);
      return launch(command, [...args, "--stdio"]);
    } catch (error) {
      isMissing = process.platform === "win32" ? !probe?.file : (error as NodeJS.ErrnoException).code === "ENOENT";
      log.info(isMissing ? `${command} was not found` : String(error).trim());
    }
  }
  const fault = isMissing ? "was not found" : "does not run; the log says why";
  if (path) {
    throw new Error(`"${path}" ${fault}. Correct the setting ${PATH_SETTING}, or clear it to use the bundled server.`);
  }
  if (python) {
    throw new Error(`"${python}" ${fault}. The setting ${PYTHON_SETTING} must name Python 3.11 or later.`);
  }
  throw new Error(
    `spirv-ls needs Python 3.11 or later, and there is none on the PATH. Install one, or give its full path in the setting ${PYTHON_SETTING}.`,
  );
}

/**
 * On Windows, pyenv and others install programs as .bat or .cmd files, which only cmd.exe runs; cross-spawn finds them,
 * and quotes for it. Its parser is used alone, as the language client ends a hung server only if it started it.
 */
function launch(command: string, args: string[]): Launch {
  const { _parse: parse } = crossSpawn as unknown as { _parse: (...given: [string, string[], object]) => Launch };
  // Not the workspace folder, which is the default: Windows looks for programs there before the PATH.
  return parse(command, args, { cwd: homedir() });
}

function configured(setting: string): string | undefined {
  return vscode.workspace
    .getConfiguration()
    .get<string | null>(setting)
    ?.trim()
    .replace(/^~(?=[/\\])/, homedir);
}
