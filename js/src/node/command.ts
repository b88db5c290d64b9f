#!/usr/bin/env node
// The package's `vetbox` command.
import { runCommand } from "../wasm/command.js";
import { disk, standardStreams, withSlashes } from "./disk.js";

const EXIT_ERROR = 2;

const world = { host: disk, streams: standardStreams(), now: () => new Date() };
const variables = Object.entries(process.env).map(([name, value]) => `${name}=${value}`);

// Node's own code for an uncaught error is 1, which here would mean a document that failed.
try {
  process.exitCode = await runCommand(process.argv.slice(2).map(withSlashes), world, variables);
} catch (error) {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  process.exitCode = EXIT_ERROR;
}
