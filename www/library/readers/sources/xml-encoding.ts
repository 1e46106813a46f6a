/** The encoding that an XML declaration names. UTF-16 has a byte-order mark instead. */
export function findXmlEncoding(bytes: Uint8Array): string | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 100));
  return /^<\?xml[^>]*\sencoding\s*=\s*["'](?!utf-16)([\w.-]+)/i.exec(start)?.[1];
}
