// WebVTT and SubRip. Cues are found by their timing lines alone, since Teams and many subtitle
// editors write timestamps that a conforming parser discards.
import { toConversation } from "./conversation.js";
import { collapseWhitespace } from "./fields.js";
import type { SourceInput, SourceOutput } from "./types.js";

const TIMING = /^\s*(?:(\d+):)?(\d+):(\d+)(?:[.,]\d+)? *--> *\d/;
const VOICE = /<v(?:\.[^\s<>]*)?\s([^<>]{1,200})>/;
/** Zoom's `Name: `, and the `>> NAME: ` or `[Name]: ` of other tools. */
const SPEAKER_PREFIX = /^(?:>> ?|- ?)?\[?(\p{L}[^:：[\]?!]{0,59})\]?(?:: |：)/u;
const SOUND = /\[[^[\]]{1,60}\]|^\([^()]{1,60}\)$|♪/g;
/** Without speakers, a row ends with the first sentence past this length, or at twice it. */
const ROW_CHARACTERS = 600;

interface Cue {
  start: string;
  speaker: string | undefined;
  text: string;
}

export default async function readCaptions(input: SourceInput): Promise<SourceOutput> {
  const { decodeEntities } = await input.importMarkup();
  const cues = [...parseCues(await input.readText())];
  for (const cue of cues) {
    cue.text = collapseWhitespace(decodeEntities(cue.text));
    cue.speaker &&= decodeEntities(cue.speaker).trim();
  }
  if (cues.every(({ speaker }) => !speaker)) extractSpeakerPrefixes(cues);

  const turns: Cue[] = [];
  let isRowFull = false;
  for (const cue of cues) {
    const text = cue.text
      .replace(SOUND, (sound) => (input.setAside("descriptions of sounds", sound) ? "" : sound))
      .trim();
    if (text === "") continue;
    let turn = turns.at(-1);
    const speaker = cue.speaker ?? turn?.speaker;
    if (turn && turn.speaker === speaker && !isRowFull) turn.text += ` ${text}`;
    else turns.push((turn = { start: cue.start, speaker, text }));
    const maxLength = /[.?!。？！]["”]?$/.test(text) ? ROW_CHARACTERS : 2 * ROW_CHARACTERS;
    isRowFull = !speaker && turn.text.length > maxLength;
  }
  const records = turns.map((turn) => ({ ...turn }));
  return toConversation(input, records, "speaker");
}

function* parseCues(text: string): Generator<Cue> {
  // Teams' Word transcripts have no header, and the speaker on the line after the timing.
  const hasSpeakerLines = /^\s*\d+:\d+:\d+\.\d+ --> /.test(text.slice(0, 100));
  // YouTube's automatic captions time each word, and repeat each line in the next cues.
  const isRolling = /<\d\d:\d\d:\d\d\.\d{3}><c>/.test(text);
  const lines = text.split("\n");
  let previousLine = "";
  for (const [index, line] of lines.entries()) {
    const timing = TIMING.exec(line);
    if (!timing) continue;
    const start = [1, 2, 3].map((part) => (timing[part] ?? "").padStart(2, "0")).join(":");
    let end = index + 1;
    while (lines[end] && !TIMING.test(lines[end] as string)) end++;
    let payload = lines.slice(index + 1, end);
    // The next cue's number, where no blank line precedes it.
    if (lines[end] && /^\s*\d+\s*$/.test(payload.at(-1) ?? "")) payload.pop();
    const speaker = hasSpeakerLines && payload.length > 1 ? payload.shift() : undefined;
    if (isRolling) {
      payload = payload
        .map((payloadLine) => stripTags(payloadLine).trim())
        .filter((plain) => plain && plain !== previousLine && (previousLine = plain));
    }
    const [unvoiced = "", ...voices] = payload.join("\n").split(VOICE);
    if (unvoiced.trim()) yield { start, speaker, text: stripTags(unvoiced) };
    for (let voice = 0; voice < voices.length; voice += 2)
      yield { start, speaker: voices[voice], text: stripTags(voices[voice + 1] ?? "") };
  }
}

function stripTags(text: string): string {
  return text.replace(/<rt>[^<]*|<\/?[a-z\d][^<>]*>|\{\\[^{}]*\}/gi, "");
}

/** A sentence may also start with words and a colon, so a name must be typical of the file. */
function extractSpeakerPrefixes(cues: Cue[]): void {
  const matches = cues.map(({ text }) => SPEAKER_PREFIX.exec(text));
  const counts = new Map<string | undefined, number>();
  for (const match of matches) counts.set(match?.[1], (counts.get(match?.[1]) ?? 0) + 1);
  const isUsual = (counts.get(undefined) ?? 0) * 2 < cues.length;
  for (const [index, cue] of cues.entries()) {
    const [prefix = "", name] = matches[index] ?? [];
    if (name && (isUsual || /^[\p{Lu}\d .'_-]+$/u.test(name) || (counts.get(name) ?? 0) > 2))
      Object.assign(cue, { speaker: name.trim(), text: cue.text.slice(prefix.length) });
  }
}
