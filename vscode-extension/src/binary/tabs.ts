// Finds tabs, and puts one document in the place of another.
import * as vscode from "vscode";
import { isSame } from "./uris";

export const allTabs = () => vscode.window.tabGroups.all.flatMap((group) => group.tabs);
export const textIn = (tab?: vscode.Tab) => (tab?.input instanceof vscode.TabInputText ? tab.input.uri : undefined);

export function tabsOf(uri: vscode.Uri): vscode.Tab[] {
  return allTabs().filter(({ input }) => input instanceof vscode.TabInputText && isSame(input.uri, uri));
}

export async function replaceTabs(old: vscode.Uri, next: vscode.Uri): Promise<void> {
  for (const { group, isActive, isPreview } of tabsOf(old)) {
    const inFront = isActive ? undefined : textIn(group.activeTab);
    const place = { viewColumn: group.viewColumn, preserveFocus: true };
    // A tab opens beside the one in front.
    const { selection } = await vscode.window.showTextDocument(old, { ...place, preview: isPreview });
    const preserveFocus = !(isActive && group.isActive);
    await vscode.window.showTextDocument(next, { ...place, preserveFocus, preview: isPreview, selection });
    const replaced = tabsOf(old).filter((tab) => tab.group.viewColumn === place.viewColumn);
    await vscode.window.tabGroups.close(replaced, true);
    if (inFront) {
      await vscode.window.showTextDocument(inFront, place);
    }
  }
}
