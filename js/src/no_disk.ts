// What "#disk" is in a browser, which has none. Under Node it is node/disk.ts.
import type { Host } from "./wasm/host.js";

export const disk: Host | undefined = undefined;

export function withSlashes(path: string): string {
  return path;
}
