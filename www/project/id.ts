/** Returns 64 random bits in hexadecimal. `crypto.randomUUID` is missing on plain HTTP hosts. */
export function createId(): string {
  return (crypto.getRandomValues(new BigUint64Array(1))[0] as bigint).toString(16);
}
