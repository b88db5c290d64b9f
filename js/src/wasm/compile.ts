// The module travels inside a script and not as a file beside it. So it needs no request and no
// disk, and every bundler handles it without being configured.
import { packed } from "./packed.js";

let compiled: Promise<WebAssembly.Module> | undefined;

async function unpack(): Promise<ArrayBuffer> {
  const characters = atob(packed);
  const gzipped = new Uint8Array(characters.length);
  for (let at = 0; at < gzipped.length; at++) gzipped[at] = characters.charCodeAt(at);
  const inflating = new DecompressionStream("gzip");
  return new Response(new Blob([gzipped]).stream().pipeThrough(inflating)).arrayBuffer();
}

export function compiledModule(): Promise<WebAssembly.Module> {
  compiled ??= unpack().then((bytes) => WebAssembly.compile(bytes));
  return compiled;
}
