/** Splits `text` into the given spans, which are in order, and the plain segments between them. */
export function splitIntoSegments<Span extends { start: number; end: number }>(
  text: string,
  spans: Span[],
): { text: string; span?: Span }[] {
  const segments = [];
  let offset = 0;
  for (const span of spans) {
    if (span.start < offset) continue;
    segments.push(
      { text: text.slice(offset, span.start) },
      { text: text.slice(span.start, span.end), span },
    );
    offset = span.end;
  }
  return [...segments, { text: text.slice(offset) }];
}

/** Returns chunk `index` of about `length` characters. Chunks end at a space if one is near. */
export function getTextChunk(text: string, index: number, length: number): string {
  const findBoundary = (offset: number) =>
    offset === 0 ? 0 : offset + text.slice(offset, offset + 80).search(/\s/) + 1;
  return text.slice(findBoundary(index * length), findBoundary((index + 1) * length));
}
