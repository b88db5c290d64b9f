// Node's files and standard streams, as a host of the module.
import fs from "node:fs";
import tty from "node:tty";
import type { Host, OpenFile, Opening } from "../wasm/host.js";

const FLAGS: Record<Opening, string | number> = {
  read: "r",
  write: fs.constants.O_WRONLY,
  create: "wx+",
};

const pause = new Int32Array(new SharedArrayBuffer(4));

/**
 * Repeats a read or a write until it goes through. A parent may hand over a pipe that does not
 * block, and Node has no poll(), so this sleeps between tries.
 */
function waiting(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EOF") return 0; // how Windows ends a pipe
      if (code !== "EAGAIN") throw error;
      Atomics.wait(pause, 0, 0, 1);
    }
  }
}

/** The mode of any new file. The mask can only be read by setting it. */
function usualMode(): number {
  const mask = process.umask(0);
  process.umask(mask);
  return 0o666 & ~mask;
}

function fileOf(descriptor: number, position: number | null): OpenFile {
  const advance = (count: number) => {
    if (file.position !== null) file.position += count;
    return count;
  };
  const file: OpenFile = {
    position,
    read: (into) =>
      advance(waiting(() => fs.readSync(descriptor, into, 0, into.length, file.position))),
    write: (bytes) =>
      advance(waiting(() => fs.writeSync(descriptor, bytes, 0, bytes.length, file.position))),
    status: () => fs.fstatSync(descriptor),
    sync: () => sync(descriptor),
    share: () => fs.fchmodSync(descriptor, usualMode()),
    close: () => fs.closeSync(descriptor),
  };
  return file;
}

/** Windows cannot sync a folder, and has no need to. */
function sync(descriptor: number): void {
  if (process.platform !== "win32" || fs.fstatSync(descriptor).isFile()) fs.fsyncSync(descriptor);
}

export function standardStreams(): OpenFile[] {
  return [0, 1, 2].map((each) => ({ ...fileOf(each, null), isTerminal: tty.isatty(each) }));
}

/** The C code splits paths at slashes, which Windows accepts too. */
export function withSlashes(path: string): string {
  return process.platform === "win32" ? path.replaceAll("\\", "/") : path;
}

export const disk: Host = {
  open(path, how) {
    const descriptor = fs.openSync(path, FLAGS[how], 0o600);
    return fileOf(descriptor, fs.fstatSync(descriptor).isFile() ? 0 : null);
  },
  status: (path, followsLinks) => (followsLinks ? fs.statSync(path) : fs.lstatSync(path)),
  list: (path) => fs.readdirSync(path),
  makeFolder(path) {
    // Windows refuses to make the root of a drive for another reason than that it exists.
    fs.mkdirSync(path, { recursive: true });
  },
  rename: (from, to) => fs.renameSync(from, to),
  remove: (path) => fs.unlinkSync(path),
  currentFolder: () => withSlashes(process.cwd()),
};
