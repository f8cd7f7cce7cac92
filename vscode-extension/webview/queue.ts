// Keeps layouts from piling up while the user types.
import type { Places, Sizes } from "./layout";

/**
 * Gives a function that lays out one graph at a time. Its promise has no places if a later call has overtaken it, and
 * such a call is never laid out unless that has begun. The same sizes as last time need no layout.
 */
export function latestOnly(layOut: (sizes: Sizes) => Promise<Places>): (sizes: Sizes) => Promise<Places | undefined> {
  let last: { key: string; places: Promise<Places> } | undefined;
  let calls = 0;
  return async (sizes) => {
    const call = ++calls;
    await Promise.allSettled([last?.places]);
    if (call !== calls) {
      return undefined;
    }
    const key = JSON.stringify(sizes);
    if (last?.key !== key) {
      last = { key, places: layOut(sizes) };
    }
    const places = await last.places;
    return call === calls ? places : undefined;
  };
}
