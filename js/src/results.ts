// The shapes of the JSON that the C code writes. Members keep the names that they have there, so
// that one description serves the command and the package.

export type Verdict = "pass" | "fail" | "error";
export type Severity = "fail" | "warn" | "info";

export interface Counts {
  readonly checked: number;
  readonly failed: number;
  readonly warned: number;
  readonly waived: number;
  readonly errors: number;
}

export interface Place {
  /** From 1. They are null or absent for a value that was never a file. */
  line?: number | null;
  column?: number | null;
  /** The cell or the activity there, as in "Costs!C12". */
  place?: string;
  /** In a diff, the changed file that `line` is in, and a removed line's old number. */
  file?: string | null;
  removed_line?: number;
}

/** The figure that a rule held against its limits. That of a share is a percentage. */
export interface Measure {
  kind: "share" | "ratio";
  value: number;
  part: number;
  whole: number;
  min?: number;
  max?: number;
  group?: string;
}

/** One of the items that a finding sums up, with the value at fault. */
export interface Offender extends Place {
  id: string | null;
  name: string | null;
  part?: string;
  value: string | null;
}

export interface Finding extends Place {
  rule_id: string;
  severity: Severity;
  ok: boolean;
  path: string;
  message: string;
  status?: "not_assessed" | "waived" | "waiver_expired" | "waiver_unused";
  measure?: Measure;
  offenders?: Offender[];
}

export interface ReportError extends Place {
  /** Null for an error of the whole document, such as one of syntax. */
  rule_id: string | null;
  path: string;
  message: string;
}

export interface ReportJson {
  document: string;
  policy: string;
  domain: string;
  gate: string;
  findings: Finding[];
  errors: ReportError[];
  counts: { checked: number; failed: number; warned: number; waived?: number };
  verdict: Verdict;
}

export interface RecordedInput {
  name: string;
  sha256: string;
  /** Whether the caller vouched for it. */
  pinned: boolean;
}

export interface ReplayJson {
  /** Whether the trace holds, and meets every pin. It may still be the trace of a failure. */
  ok: boolean;
  chain_ok: boolean;
  match_ok: boolean;
  messages_verified: boolean;
  verdict: Verdict | "none" | null;
  recorded_verdict: Verdict | "none" | null;
  superseded: boolean;
  problems: string[];
  errata: { name: string; revision: number; message: string }[];
  revision: number;
  hash: string | null;
  /** How the document was read. Those that were not given are absent. */
  options: { input_format?: string; encoding?: string; project?: string; sheet?: string };
  edition?: { name: string; number: number; newest: number } | null;
  policy?: RecordedInput;
  document?: RecordedInput;
  baseline?: RecordedInput;
}

export interface ProbeJson {
  tried: number;
  caught: number;
  free: number;
  sampled: boolean;
  survivors: (Place & { path: string; change: string; kind: string; warned: boolean })[];
}

export interface ScheduleJson {
  agrees: boolean;
  finish: string | null;
  stored_finish: string | null;
  longest_path: string[];
  differences: {
    id: string;
    name: string;
    assessed: boolean;
    cause: string;
    stored: Record<string, unknown>;
    computed: Record<string, unknown>;
    message: string;
  }[];
  tasks: Record<string, Record<string, string | number | boolean | null>>;
}

export interface ComparisonJson {
  finish: {
    from: string | null;
    to: string | null;
    days: number | null;
    half_step: string | null;
    progress_days: number | null;
    revision_days: number | null;
    message: string;
  };
  same_project: boolean;
  changes: {
    kind: string;
    id: unknown;
    name: unknown;
    predecessor: unknown;
    field: string | null;
    from: unknown;
    to: unknown;
    message: string;
  }[];
}
