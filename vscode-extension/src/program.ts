// Finds the program that serves the language.
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { promisify } from "node:util";
import * as vscode from "vscode";
import type { Executable } from "vscode-languageclient/node";
import { PATH_SETTING } from "./names";

const PROBE_MILLISECONDS = 30_000;

/** A program that has been seen to run. Throws an error that tells the user what to do. */
export async function findProgram(log: vscode.LogOutputChannel): Promise<Executable> {
  const configured = vscode.workspace.getConfiguration().get<string | null>(PATH_SETTING)?.trim();
  const command = configured ? configured.replace(/^~(?=[/\\])/, homedir) : "spirv-ls";
  // Not the workspace folder, which is the default: Windows looks for programs there before the PATH.
  const options = { cwd: homedir() };
  try {
    const { stdout } = await promisify(execFile)(command, ["--version"], { ...options, timeout: PROBE_MILLISECONDS });
    log.info(`${command}: ${stdout.trim()}`);
  } catch (cause) {
    log.error(String(cause));
    throw new Error(advice(command, Boolean(configured), cause as NodeJS.ErrnoException), { cause });
  }
  return { command, args: ["--stdio"], options };
}

function advice(command: string, isConfigured: boolean, error: NodeJS.ErrnoException): string {
  if (error.code !== "ENOENT") {
    return `"${command}" does not run; the log says why. Reinstall spirv-ls, or give its full path in the setting ${PATH_SETTING}.`;
  }
  return isConfigured
    ? `"${command}" was not found. Correct the setting ${PATH_SETTING}, or clear it to use spirv-ls from the PATH.`
    : `spirv-ls is not on the PATH. Install it ("pipx install ." in its repository), or give its full path in the setting ${PATH_SETTING}.`;
}
