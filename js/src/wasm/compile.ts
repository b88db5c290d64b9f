// Compiles the module. package.json decides where "#module" takes it from.

import { compile } from "#module";

let compiled: Promise<WebAssembly.Module> | undefined;

/** The module is compiled once, on first use, and serves every instance. */
export function compiledModule(): Promise<WebAssembly.Module> {
  compiled ??= compile();
  return compiled;
}
