/** Any failure of Polytopic. The message gives the cause and the remedy. */
export class PolytopicError extends Error {
  override readonly name = "PolytopicError";

  /** A stable name for the kind of failure, such as `invalid-option` or `out-of-memory`. */
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** Refuses unknown keys in options that never reach the core, which checks its own. */
export function checkOptionNames(options: unknown, known: readonly string[]): void {
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw new PolytopicError("invalid-option", "invalid options: expected an object");
  }
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown !== undefined) {
    throw new PolytopicError(
      "invalid-option",
      `invalid options: unknown option \`${unknown}\`; use one of ${known.join(", ")}`,
    );
  }
}
