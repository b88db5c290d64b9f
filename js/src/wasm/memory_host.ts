// Files that exist only in memory, for a browser and for the module's own scratch.
import {
  FOLDER,
  type Host,
  type OpenFile,
  type Opening,
  REGULAR_FILE,
  type Status,
  systemError,
} from "./host.js";

let filesMade = 0;

/** The contents of one file, which grow as they are written. */
export class MemoryFile {
  #room: Uint8Array;
  #length: number;
  readonly #number = ++filesMade;

  constructor(bytes: Uint8Array = new Uint8Array()) {
    this.#room = bytes;
    this.#length = bytes.length;
  }

  get bytes(): Uint8Array {
    return this.#room.subarray(0, this.#length);
  }

  status(): Status {
    return { mode: REGULAR_FILE, size: this.#length, dev: 0, ino: this.#number };
  }

  #put(bytes: Uint8Array, position: number): void {
    const end = position + bytes.length;
    if (end > this.#room.length) {
      const larger = new Uint8Array(Math.max(end, 2 * this.#room.length));
      larger.set(this.bytes);
      this.#room = larger;
    }
    this.#room.set(bytes, position);
    this.#length = Math.max(this.#length, end);
  }

  open(): OpenFile {
    const opened = {
      position: 0,
      read: (into: Uint8Array) => {
        const piece = this.bytes.subarray(opened.position, opened.position + into.length);
        into.set(piece);
        opened.position += piece.length;
        return piece.length;
      },
      write: (bytes: Uint8Array) => {
        this.#put(bytes, opened.position);
        opened.position += bytes.length;
        return bytes.length;
      },
      status: () => this.status(),
    };
    return opened;
  }
}

function normalised(path: string): string {
  return path
    .split("/")
    .filter((part) => part !== "" && part !== ".")
    .join("/");
}

/** A tree of files in memory. A folder exists if it was made, or if a file lies in it. */
export class MemoryHost implements Host {
  readonly #files = new Map<string, MemoryFile>();
  readonly #folders = new Map<string, Status>();

  /** Hears the path of each file that the module starts to read. */
  onRead?: (path: string) => void;

  constructor() {
    this.makeFolder("");
  }

  add(path: string, bytes: Uint8Array): void {
    const parts = normalised(path).split("/");
    for (let depth = 1; depth < parts.length; depth++) {
      this.makeFolder(parts.slice(0, depth).join("/"));
    }
    this.#files.set(parts.join("/"), new MemoryFile(bytes));
  }

  has(path: string): boolean {
    return this.#files.has(normalised(path)) || this.#folders.has(normalised(path));
  }

  bytesOf(path: string): Uint8Array | undefined {
    return this.#files.get(normalised(path))?.bytes;
  }

  #find(path: string): MemoryFile {
    const file = this.#files.get(normalised(path));
    if (file) return file;
    throw systemError(this.#folders.has(normalised(path)) ? "EISDIR" : "ENOENT");
  }

  open(path: string, how: Opening): OpenFile {
    if (how === "create") {
      if (this.bytesOf(path)) throw systemError("EEXIST");
      this.add(path, new Uint8Array());
    }
    const folder = this.#folders.get(normalised(path));
    if (folder) return { ...new MemoryFile().open(), status: () => folder, read: refuseFolder };
    const opened = this.#find(path).open();
    if (how === "read") this.onRead?.(path);
    return opened;
  }

  status(path: string): Status {
    return this.#folders.get(normalised(path)) ?? this.#find(path).status();
  }

  list(path: string): string[] {
    const folder = normalised(path);
    if (!this.#folders.has(folder)) throw systemError("ENOENT");
    const start = folder && `${folder}/`;
    return [...this.#files.keys(), ...this.#folders.keys()]
      .filter((each) => each !== folder && each.startsWith(start))
      .map((each) => each.slice(start.length))
      .filter((name) => !name.includes("/"));
  }

  makeFolder(path: string): void {
    if (this.#folders.has(normalised(path))) return;
    this.#folders.set(normalised(path), { mode: FOLDER, size: 0, dev: 0, ino: ++filesMade });
  }

  rename(from: string, to: string): void {
    const file = this.#find(from);
    this.remove(from);
    this.#files.set(normalised(to), file);
  }

  remove(path: string): void {
    if (!this.#files.delete(normalised(path))) throw systemError("ENOENT");
  }

  currentFolder(): string {
    return "/";
  }
}

function refuseFolder(): never {
  throw systemError("EISDIR");
}
