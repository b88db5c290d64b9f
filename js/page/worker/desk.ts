// The files of one job in memory, and the gate's command running on them.
import { runCommand } from "../../dist/wasm/command.js";
import { toText } from "../../dist/wasm/heap.js";
import { MemoryFile, MemoryHost } from "../../dist/wasm/memory_host.js";

export const EXIT_FAIL = 1;
export const EXIT_ERROR = 2;

export interface Printed {
  code: number;
  out: Uint8Array;
  /** The errors, one to a line, without the word "error". */
  complaint: string;
}

/** Gives `--flag=value` for each flag that has a value. */
export function flagsOf(values: Record<string, string | undefined>): string[] {
  return Object.entries(values).flatMap(([flag, value]) => (value ? [`--${flag}=${value}`] : []));
}

export class Desk {
  readonly host = new MemoryHost();
  readonly #paths = new Map<File, string>();

  constructor(private readonly moment: Date) {}

  /** A path with this name that nothing has yet. Reports show it, so it is bare if it can be. */
  freePath(name: string): string {
    const isTaken = (path: string) => path === "-" || this.host.has(path.split("/")[0] as string);
    let path = name;
    for (let copy = 2; isTaken(path); copy++) path = `copy ${copy}/${name}`;
    return path;
  }

  async place(file: File): Promise<string> {
    const known = this.#paths.get(file);
    if (known) return known;
    const bytes = new Uint8Array(await file.arrayBuffer());
    const path = this.freePath(file.name);
    this.host.add(path, bytes);
    this.#paths.set(file, path);
    return path;
  }

  /** As place(), but a file that is an amended form of the one at `path` takes that path. */
  async replace(file: File, path: string): Promise<string> {
    if (file.name !== path) return this.place(file);
    this.host.add(path, new Uint8Array(await file.arrayBuffer()));
    return path;
  }

  async placeAll(files: File[]): Promise<string[]> {
    const paths: string[] = [];
    for (const file of files) paths.push(await this.place(file));
    return paths;
  }

  /** The paths follow "--", so no file's name can be taken for a flag. */
  async run(command: string, flags: string[], paths: string[]): Promise<Printed> {
    const files = [new MemoryFile(), new MemoryFile(), new MemoryFile()] as const;
    const streams = files.map((each) => each.open());
    const world = { host: this.host, streams, now: () => this.moment };
    const code = await runCommand([command, ...flags, "--", ...paths], world);
    const errors = toText(files[2].bytes).match(/(?<=^error: ).*/gm) ?? [];
    return { code, out: files[1].bytes, complaint: errors.join("\n") };
  }
}
