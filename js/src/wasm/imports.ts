// The functions that the module imports. js/module/host.h declares them, and says what each means.
import { type Heap, type Pointer, toBytes } from "./heap.js";
import { type Host, type OpenFile, type Opening, type Status, systemError } from "./host.js";
import { MemoryFile } from "./memory_host.js";

/** All that one instance of the module sees of the world. */
export interface World {
  host: Host;
  /** Standard input, output and error. A library has none. */
  streams: OpenFile[];
  now(): Date;
}

/** The numbers of the module's C library, for the codes that Node gives its errors. */
const ERRNO = {
  EACCES: 2,
  EBADF: 8,
  EBUSY: 10,
  EDQUOT: 19,
  EEXIST: 20,
  EFBIG: 22,
  EINVAL: 28,
  EIO: 29,
  EISDIR: 31,
  ELOOP: 32,
  EMFILE: 33,
  ENAMETOOLONG: 37,
  ENOENT: 44,
  ENOMEM: 48,
  ENOSPC: 51,
  ENOTDIR: 54,
  EPERM: 63,
  EPIPE: 64,
  EROFS: 69,
  ESPIPE: 70,
  EXDEV: 75,
};

const OPENINGS: Opening[] = ["read", "write", "create"];
const FIRST_FREE_DESCRIPTOR = 3;

function errnoOf(error: unknown): number {
  if (error instanceof RangeError) return ERRNO.ENOMEM;
  const code = (error as { code?: string }).code ?? "";
  return Object.hasOwn(ERRNO, code) ? ERRNO[code as keyof typeof ERRNO] : ERRNO.EIO;
}

type Import = (...numbers: number[]) => unknown;

/** An error must not unwind through C, so it becomes a negative errno. */
function returningErrno(imports: Record<string, Import>): Record<string, Import> {
  const guarded =
    (each: Import): Import =>
    (...numbers) => {
      try {
        return each(...numbers) ?? 0;
      } catch (error) {
        return -errnoOf(error);
      }
    };
  return Object.fromEntries(Object.entries(imports).map(([name, each]) => [name, guarded(each)]));
}

class Descriptors {
  readonly #open: (OpenFile | undefined)[];

  constructor(streams: OpenFile[]) {
    this.#open = Array.from({ length: FIRST_FREE_DESCRIPTOR }, (_, index) => streams[index]);
  }

  add(file: OpenFile): number {
    let descriptor = FIRST_FREE_DESCRIPTOR;
    while (this.#open[descriptor]) descriptor++;
    this.#open[descriptor] = file;
    return descriptor;
  }

  addTexts(texts: string[]): number {
    return this.add(new MemoryFile(toBytes(texts.map((text) => `${text}\0`).join(""))).open());
  }

  get(descriptor: number): OpenFile {
    const file = this.#open[descriptor];
    if (!file) throw systemError("EBADF");
    return file;
  }

  close(descriptor: number): void {
    const file = this.get(descriptor);
    this.#open[descriptor] = undefined;
    file.close?.();
  }
}

function seek(file: OpenFile, offset: number, whence: number): number {
  if (file.position === null) throw systemError("ESPIPE");
  const base = [0, file.position, file.status().size][whence];
  if (base === undefined || base + offset < 0) throw systemError("EINVAL");
  file.position = base + offset;
  return file.position;
}

function localSeconds(moment: Date): number {
  return Math.floor(moment.getTime() / 1000) - moment.getTimezoneOffset() * 60;
}

/** `heap` is a function because the memory exists only once the imports have been given. */
export function importsFor(world: World, heap: () => Heap): WebAssembly.Imports {
  const { host } = world;
  const files = new Descriptors(world.streams);
  const text = (at: Pointer) => heap().text(at);
  const putStatus = ({ mode, size, dev, ino }: Status, at: Pointer) =>
    heap().doubles(at, 4).set([mode, size, dev, ino]);
  const fillRandomly = (at: Pointer, length: number) =>
    void crypto.getRandomValues(heap().bytes(at, length));
  return {
    host: returningErrno({
      open: (path, how) => files.add(host.open(text(path), OPENINGS[how] ?? "read")),
      open_scratch: () => files.add(new MemoryFile().open()),
      open_listing: (path) => files.addTexts(host.list(text(path))),
      open_current_folder: () => files.addTexts([host.currentFolder()]),
      read: (file, at, most) => files.get(file).read(heap().bytes(at, most)),
      write: (file, at, length) => files.get(file).write(heap().bytes(at, length)),
      seek: (file, offset, whence) => seek(files.get(file), offset, whence),
      sync: (file) => files.get(file).sync?.(),
      share: (file) => files.get(file).share?.(),
      close: (file) => files.close(file),
      is_terminal: (file) => Number(world.streams[file]?.isTerminal ?? false),
      descriptor_status: (file, at) => putStatus(files.get(file).status(), at),
      path_status: (path, follows, at) => putStatus(host.status(text(path), follows !== 0), at),
      make_folder: (path) => host.makeFolder(text(path)),
      rename: (from, to) => host.rename(text(from), text(to)),
      remove: (path) => host.remove(text(path)),
      local_seconds: () => localSeconds(world.now()),
      steady_milliseconds: () => performance.now(),
      fill_randomly: fillRandomly,
    }),
    // The C library seeds its guard of the stack, and looks for a locale among no variables. It
    // exits only if it has no memory for those, and prints only a failed assertion.
    wasi_snapshot_preview1: {
      random_get: (at: Pointer, length: number) => fillRandomly(at, length) ?? 0,
      environ_sizes_get: (count: Pointer, size: Pointer) => {
        for (const at of [count, size]) heap().words(at, 1).fill(0);
        return 0;
      },
      environ_get: () => 0,
      proc_exit: () => {
        throw new WebAssembly.RuntimeError("out of memory");
      },
      fd_write: () => ERRNO.EBADF,
      fd_seek: () => ERRNO.EBADF,
      fd_close: () => ERRNO.EBADF,
    },
  };
}
