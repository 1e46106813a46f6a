// WhatsApp's "Export chat", from Android and iOS.
import { parseString } from "whatsapp-chat-parser";
import { toConversation } from "./conversation.js";
import { formatTimestamp } from "./fields.js";
import type { Fields, SourceInput, SourceOutput } from "./types.js";

const MORNING =
  "上午|凌晨|清晨|早上|午前|오전|ص|ÖÖ|π\\.μ\\.|vorm\\.|morgens|vormittags|nachts|da manhã|da madrugada";
const AFTERNOON =
  "下午|中午|傍晚|晚上|午後|오후|م|ÖS|μ\\.μ\\.|nachm\\.|mittags|nachmittags|abends|da tarde|da noite";
const HALF_DAY = `(?:${MORNING}|${AFTERNOON}|[ap]\\.? ?m\\.?)`;
/** A message's date and time, with the half of the day before or after the time. */
const STAMP = new RegExp(
  `^[\\u200e\\u200f]*(\\[?\\p{Nd}[\\p{Nd}\\u200f/. -]{4,14})[,،]? (${HALF_DAY})? ?` +
    `(\\p{Nd}{1,2}(?:[.:]\\p{Nd}\\p{Nd}){1,2})(?: ?(${HALF_DAY}))?(?=\\]| [-–] |: )(?: –)?`,
  "gimu",
);
const IS_AFTERNOON = new RegExp(`^(?:${AFTERNOON}|p.*)$`, "i");

/** Android writes `<Media omitted>` in the phone's language, and iOS `<attached: NAME>`. */
const MEDIA = new RegExp(
  [
    "<(?![\\d/])[^<>\\n]{4,120}>",
    "[^\\n]{1,120}\\.\\w{3,4} \\([^()\\n]{4,30}\\)",
    "(?:image|video|audio|sticker|GIF|document|Contact card|Bild|imagen?m?|vídeo|áudio|immagine|afbeelding) " +
      "(?:omitted|weggelassen|omitid[oa]|ocultad[oa]|absente?|omise?|omess[oa])",
    "\\p{L}{1,20}: https://maps\\.google\\.com\\S+",
    "null",
  ]
    .map((pattern) => `^${pattern}(?:\\n|$)`)
    .join("|"),
  "iu",
);
const NOTICE = new RegExp(
  `^(?:${[
    "This message was deleted|You deleted this message|Missed (?:voice|video) call",
    "Waiting for this message|live location shared",
    "Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht|Verpasster \\p{L}+anruf",
    "Live-Standort wird geteilt",
    "Se eliminó este mensaje|Eliminaste este mensaje|Este mensaje fue eliminado|(?:Video)?llamada perdida",
    "Ce message a été supprimé|Vous avez supprimé ce message|Appel (?:vocal|vidéo) manqué",
    "Mensagem apagada|Es[st]a mensagem foi apagada|Você apagou es[st]a mensagem|Chamada de \\p{L}+ perdida",
    "Questo messaggio è stato eliminato|Hai eliminato questo messaggio",
    "Dit bericht is verwijderd|(?:U hebt|Je hebt) dit bericht verwijderd",
    "Bu mesaj silindi|Bu mesajı sildiniz|Pesan ini (?:telah )?dihapus|Anda menghapus pesan ini",
    "Данное сообщение удалено|Вы удалили данное сообщение|تم حذف هذه الرسالة",
  ].join("|")})\\.?$`,
  "iu",
);
const EDIT_MARK =
  / \u200e?<[^<>\n]{0,40}(?:edit|bearbeitet|modifi|bewerkt|düzenlen|измен)[^<>\n]{0,20}>$/i;

export default async function readWhatsApp(input: SourceInput): Promise<SourceOutput> {
  const chat = (await input.readText()).replace(STAMP, normalizeStamp);
  const isIos = /^\s*\[/.test(chat);
  const records: Fields[] = [];
  for (const { date, author, message } of parseString(chat)) {
    // The parser takes a notice such as `A changed the subject to "B: C"` for a message.
    const isSystem = author === null || /["“„«]/.test(author);
    let text = isSystem && author ? `${author}: ${message}` : message.trim();
    const plainText = stripDirectionMarks(text);
    const placeholder = MEDIA.exec(plainText)?.[0];
    if (placeholder && !isSystem) {
      if (input.setAside("media placeholders", placeholder))
        text = plainText.slice(placeholder.length);
    } else if (isSystem || NOTICE.test(plainText) || (isIos && isIosNotice(text))) {
      if (input.setAside("system messages", plainText)) continue;
    }
    text = stripDirectionMarks(text.replace(EDIT_MARK, "")).trim();
    if (text === "") continue;
    records.push({
      // The parser gives the stated time in the local time zone.
      date: formatTimestamp(date.getTime() - date.getTimezoneOffset() * 60_000),
      sender: isSystem ? undefined : stripDirectionMarks(author).replace(/^~ ?/, ""),
      text,
    });
  }
  return toConversation(input, records, "sender");
}

/** iOS puts a left-to-right mark before its own words, in every language. */
function isIosNotice(text: string): boolean {
  return text.startsWith("\u200e") || /\.\w{3,4} (?:• [^\n]{1,30})?\u200e[^\n]{1,40}$/.test(text);
}

function stripDirectionMarks(text: string): string {
  return text.replace(/[\u200e\u200f\u202a-\u202e\u2066-\u2069]/g, "");
}

/** Rewrites a match of `STAMP` with the ASCII digits, AM and PM that the parser knows. */
function normalizeStamp(
  match: string,
  date: string,
  before: string | undefined,
  time: string,
  after: string | undefined,
): string {
  const halfDay = before ?? after;
  const suffix = halfDay === undefined ? "" : IS_AFTERNOON.test(halfDay) ? " PM" : " AM";
  const stamp = `${stripDirectionMarks(date).replace(/[. ]+$/, "")}, ${time}${suffix}`;
  // The Arabic and Persian digits start at a multiple of 16, and the Indic ones 6 later.
  const toAscii = (digit: string) =>
    String((digit.charCodeAt(0) % 16) - (digit > "\u0900" ? 6 : 0));
  return stamp.replace(/(?!\d)\p{Nd}/gu, toAscii) + (match.endsWith("–") ? " -" : "");
}
