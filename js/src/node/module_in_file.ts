// What "#module" is when Node itself loads the package, since a file is quicker to read than a
// script is to unpack. Bundlers set the condition "module", and so never come here.
import { readFileSync } from "node:fs";

export async function compile(): Promise<WebAssembly.Module> {
  return WebAssembly.compile(readFileSync(new URL("../wasm/vetbox.wasm", import.meta.url)));
}
