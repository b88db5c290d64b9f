// What the module may reach outside itself. There are two hosts: Node's disk, and files in memory.
// A function that fails throws an error whose `code` is that of Node, such as "ENOENT".

export type Opening = "read" | "write" | "create";

/** The bits of a mode that say what kind of file it is, as on Unix. */
export const REGULAR_FILE = 0o100000;
export const FOLDER = 0o040000;

export interface Status {
  mode: number;
  size: number;
  dev: number;
  ino: number;
}

export interface OpenFile {
  /** Where the next read or write starts. It is null for a pipe or a terminal. */
  position: number | null;
  isTerminal?: boolean;
  read(into: Uint8Array): number;
  write(bytes: Uint8Array): number;
  status(): Status;
  sync?(): void;
  /** Gives the file the permissions of any new file. */
  share?(): void;
  close?(): void;
}

export interface Host {
  /** "create" makes a new file that only its owner can read, and fails if there is one. */
  open(path: string, how: Opening): OpenFile;
  status(path: string, followsLinks: boolean): Status;
  list(path: string): string[];
  makeFolder(path: string): void;
  rename(from: string, to: string): void;
  remove(path: string): void;
  currentFolder(): string;
}

export function systemError(code: string): Error {
  return Object.assign(new Error(code), { code });
}
