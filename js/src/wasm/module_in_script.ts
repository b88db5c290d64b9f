// What "#module" is for a bundler or a browser. The module travels inside a script, so it needs no
// request and no disk, and every bundler handles it without being configured.
import { packed } from "./packed.js";

export async function compile(): Promise<WebAssembly.Module> {
  const characters = atob(packed);
  const gzipped = new Uint8Array(characters.length);
  for (let at = 0; at < gzipped.length; at++) gzipped[at] = characters.charCodeAt(at);
  const inflating = new DecompressionStream("gzip");
  const inflated = new Response(new Blob([gzipped]).stream().pipeThrough(inflating));
  return WebAssembly.compile(await inflated.arrayBuffer());
}
