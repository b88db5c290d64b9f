import { compile } from "#module";

let compiled: Promise<WebAssembly.Module> | undefined;

/** It is compiled once, on first use, and serves every instance. */
export function compiledModule(): Promise<WebAssembly.Module> {
  compiled ??= compile();
  return compiled;
}
