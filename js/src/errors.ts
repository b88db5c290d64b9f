// The errors that the package throws.

/** A call that could not do its work. A document that is wrong gets a report, not one of these. */
export class VetboxError extends Error {
  override name = "VetboxError";
}

/** A policy that cannot be read, or that has a malformed rule. */
export class PolicyError extends VetboxError {
  override name = "PolicyError";
}
