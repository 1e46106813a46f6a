// One message (RFC 5322), or a mailbox of them (RFC 4155).
import PostalMime, { type Address } from "postal-mime";
import { messageOf } from "../../errors.js";
import { createUnreadableError } from "../source.js";
import { normalizeText } from "./detect.js";
import { formatDateTime } from "./fields.js";
import { stripReplies } from "./mail-replies.js";
import type { Fields, SourceInput, SourceOutput } from "./types.js";

/** A body may have a line that starts with "From " too, but without a time and a header below. */
const MBOX_SEPARATOR = /^From \S.* \d\d?:\d\d.*\n[!-9;-~]+:/;
const REPLY_PREFIX =
  /^(?:(?:re|fwd?|aw|wg|sv|tr|rv|antw|res|enc)(?:\[\d+\])? ?: *|\[[\w .-]{1,40}\] *)+/i;
const LINE_FEED = 10;

export default async function readMail(input: SourceInput): Promise<SourceOutput> {
  const records: Fields[] = [];
  const messages = [...splitMailbox(input.bytes)];
  for (const [index, message] of messages.entries()) {
    try {
      records.push(await readMessage(input, message));
    } catch (error) {
      const example = `message ${index + 1}: ${messageOf(error)}`;
      if (messages.length === 1 || !input.setAside("unreadable messages", example)) throw error;
    }
  }
  if (records.every(({ sender, date }) => !sender && !date))
    throw createUnreadableError(input.path, "it has no From or Date header; choose another format");
  return { records, roles: { text: ["subject", "text"], date: "date", group: "sender" } };
}

function* splitMailbox(bytes: Uint8Array): Generator<Uint8Array> {
  const decoder = new TextDecoder();
  const isSeparator = (offset: number) =>
    bytes[offset] === "F".charCodeAt(0) &&
    MBOX_SEPARATOR.test(normalizeText(decoder.decode(bytes.subarray(offset, offset + 300))));
  let start = bytes[0] === 0xef ? 3 : 0;
  while (bytes[start] === LINE_FEED || bytes[start] === 13) start++;
  if (!isSeparator(start)) return yield bytes.subarray(start);
  start = bytes.indexOf(LINE_FEED, start) + 1;
  for (let offset = start; offset > 0; offset = bytes.indexOf(LINE_FEED, offset) + 1) {
    if (!isSeparator(offset)) continue;
    yield bytes.subarray(start, offset);
    start = bytes.indexOf(LINE_FEED, offset) + 1;
  }
  yield bytes.subarray(start);
}

async function readMessage(input: SourceInput, bytes: Uint8Array): Promise<Fields> {
  const email = await PostalMime.parse(bytes);
  const body = email.text?.trim() ? email.text : await convertHtmlBody(input, email.html ?? "");
  return {
    // `email.date` is converted to UTC, which may be another day.
    date: formatDateTime(
      email.headers.find(({ key }) => key === "date")?.value.replace(/\(.*/, ""),
    ),
    sender: email.from && formatAddress(email.from),
    recipients: email.to?.map(formatAddress).join("; "),
    subject: repairControls(email.subject ?? "").replace(REPLY_PREFIX, ""),
    attachments: email.attachments.flatMap(({ filename }) => filename ?? []).join("; "),
    // A mailbox escapes a line that starts with "From ", which then looks like a quotation.
    text: stripReplies(
      normalizeText(repairControls(body)).replace(/^>From /gm, "From "),
      input.setAside,
    ),
  };
}

/** Mail programs put the quoted message, and everything after it, in these elements. */
async function convertHtmlBody(input: SourceInput, html: string): Promise<string> {
  const { extractHtmlText } = await input.importMarkup();
  const quoteIndex = html.search(
    /<(?:div|blockquote)\b[^<>]{0,200}(?:gmail_quote|type="?cite|moz-cite-prefix|yahoo_quoted)/i,
  );
  const getText = (part: string) => extractHtmlText(input.path, part, "head");
  const ownText = getText(quoteIndex < 0 ? html : html.slice(0, quoteIndex));
  if (quoteIndex < 0) return ownText;
  const quoted = getText(html.slice(quoteIndex));
  return ownText && input.setAside("quoted replies", quoted) ? ownText : `${ownText}\n\n${quoted}`;
}

/** Unless it streams, the `TextDecoder` of some Node versions reads Windows-1252 as Latin-1. */
function repairControls(text: string): string {
  return text.replace(/[\x80-\x9f]/g, (control) =>
    new TextDecoder("windows-1252").decode(Uint8Array.of(control.charCodeAt(0)), { stream: true }),
  );
}

function formatAddress({ name, address }: Address): string {
  return address?.toLowerCase() || name;
}
