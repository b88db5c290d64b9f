// The package: vetbox's gate, compiled to WebAssembly. docs/reference/javascript.md is its guide.
// Start with this file, which lists what it exports, and then report.ts. The files beside this one
// each wrap a part of vetbox.h, and library.ts keeps the instance that they call. wasm/ runs the
// module, and node/ holds all that needs Node.
//
// The files beside this one each wrap a part of vetbox.h. wasm/ runs the module, and node/ holds
// all that needs Node.
export { PolicyError, VetboxError } from "./errors.js";
export { type Glance, type GlanceOptions, glance, type Table, type TableField } from "./glance.js";
export type { Document, FileInput } from "./inputs.js";
export type { ReadOptions, ValidateOptions } from "./options.js";
export { loadPolicy, type Policy, type PolicySource, type Rule } from "./policy.js";
export { type Pins, type Replay, replay } from "./replay.js";
export { type Report, type ReportFormat, validate } from "./report.js";
export type * from "./results.js";
export { type CompareOptions, compare, fill, probe, schedule } from "./review.js";
