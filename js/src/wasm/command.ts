// The gate's subcommands, from the same C code as the native command.
import { compiledModule } from "./compile.js";
import { toBytes } from "./heap.js";
import type { World } from "./imports.js";
import { Call, Instance, isTrap, trapMessage } from "./instance.js";

const EXIT_ERROR = 2;
const STANDARD_OUTPUT = 1;
const STANDARD_ERROR = 2;

/** Runs one command line in an instance of its own, and gives its exit code. */
export async function runCommand(
  words: string[],
  world: World,
  variables: string[] = [],
): Promise<number> {
  const call = new Call(new Instance(await compiledModule(), world));
  const listOf = (texts: string[]) => call.list(texts.map((text) => [call.text(text)]));
  try {
    call.c.set_environment(listOf(variables));
    return call.c.vetbox_command_run(listOf(words), 0, STANDARD_OUTPUT, STANDARD_ERROR);
  } catch (error) {
    if (!isTrap(error)) throw error;
    world.streams[STANDARD_ERROR]?.write(toBytes(`error: ${trapMessage(error)}\n`));
    return EXIT_ERROR;
  }
}
