// The module's memory, as JavaScript reads and writes it.

/** The address of something in that memory. Zero is C's NULL. */
export type Pointer = number;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function toBytes(text: string): Uint8Array {
  return encoder.encode(text);
}

export function toText(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

/**
 * A view lasts only until the memory grows, so each is made afresh. WebAssembly hands over an
 * address past 2 GiB as a negative number, which `>>> 0` puts right.
 */
export class Heap {
  constructor(private readonly memory: WebAssembly.Memory) {}

  get size(): number {
    return this.memory.buffer.byteLength;
  }

  bytes(at: Pointer, length: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.memory.buffer, at >>> 0, length >>> 0);
  }

  /** Pointers, sizes and enums are each one word, so a struct of them is a list of words. */
  words(at: Pointer, count: number): Uint32Array {
    return new Uint32Array(this.memory.buffer, at >>> 0, count);
  }

  doubles(at: Pointer, count: number): Float64Array {
    return new Float64Array(this.memory.buffer, at >>> 0, count);
  }

  /** Reads a string of C's, which ends in a NUL. */
  text(at: Pointer): string {
    const rest = new Uint8Array(this.memory.buffer, at >>> 0);
    return toText(rest.subarray(0, rest.indexOf(0)));
  }
}
