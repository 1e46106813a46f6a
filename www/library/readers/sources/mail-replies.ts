// Separates what a message's sender wrote from quoted replies and signatures.
import type { SourceInput } from "./types.js";

const MAX_ATTRIBUTION_LENGTH = 300;
/** The verb of "On DATE, NAME wrote:". */
const WROTE =
  /wrote|writes|schrieb|a écrit|escribió|ha scritto|escreveu|schreef|skrev|kirjoitti|napisał|pisze|пишет|написал|写道|寫道|작성/;
const SEPARATOR =
  /^\s*-{2,} ?(?:Original Message|Forwarded (?:message|by)|Ursprüngliche Nachricht|Original-Nachricht|Weitergeleitete Nachricht|Message d'origine|Message transféré|Mensaje (?:original|reenviado)|Messaggio originale|Mensagem original|Oorspronkelijk bericht)|^Begin forwarded message:/i;
/** Outlook quotes a message under its headers, with no `>`. */
const FROM_HEADER = /^\s*\*?(?:From|Von|De|Da|Van|Från|Fra|Od|От|发件人|差出人) ?[:：]/;
const NEXT_HEADER =
  /^\s*\*?(?:Sent|Date|To|Gesendet|Datum|Envoyé|Enviad[oa](?: el| em)?|Fecha|Inviato|Verzonden|Skickat|Sendt|Wysłano|Отправлено|发送时间|送信日時) ?[:：]/;
const SIGNATURE =
  /^(?:-- ?|_{20,}|(?:Sent from (?:my|Mail|Outlook|Yahoo)|Get Outlook for|Envoyé (?:de|depuis) mon|Enviado d(?:esde mi|o meu)|Inviato da|Verstuurd vanaf mijn) .{1,40}|Von meinem .{1,30} gesendet\.?)$/;
const CLOSING =
  /^(?:(?:(?:with )?(?:best|kind|warm|warmest) )?regards|best(?: wishes)?|all the best|cheers|(?:many )?thanks|thank you|(?:yours )?(?:sincerely|faithfully)|(?:mit )?(?:freundlichen?|besten?|viele|liebe|herzlichen?) grü(?:ß|ss)en?|(?:bien )?cordialement|(?:un )?saludos?(?: cordiales)?|atentamente|atenciosamente|cordiali saluti|met vriendelijke groet(?:en)?) ?[,.!]?$/i;
/** What follows a closing is a signature only if it is this short. */
const [MAX_SIGNATURE_LINES, MAX_SIGNATURE_WORDS] = [12, 8];

export function stripReplies(body: string, setAside: SourceInput["setAside"]): string {
  let lines = body.split("\n");
  const cutFrom = (index: number, what: string) => {
    if (index >= 0 && setAside(what, lines.slice(index).join("\n"))) lines = lines.slice(0, index);
  };
  // A message that only forwards another is about that one.
  const firstIndex = lines.findIndex((line) => line.trim() !== "");
  if (
    SEPARATOR.test(lines[firstIndex] ?? "") &&
    /forward|weiterge|transf|reenv/i.test(lines[firstIndex] ?? "")
  ) {
    const headerIndex = lines.findIndex((line) => /^\s*\S{2,12} ?: /.test(line));
    const bodyIndex = lines.findIndex((line, index) => index > headerIndex && line.trim() === "");
    if (bodyIndex > 0 && setAside("headers of forwarded messages", lines[firstIndex] ?? ""))
      lines = lines.slice(bodyIndex);
  }
  cutFrom(lines.findIndex(startsUnmarkedQuote), "quoted replies");

  const isQuoted = markQuotedLines(lines);
  const quoted = lines.filter((_, index) => isQuoted[index]);
  if (quoted.length > 0 && setAside("quoted replies", quoted.join("\n")))
    lines = lines.filter((_, index) => !isQuoted[index]);

  const signatureIndex = lines.findIndex(
    (line, index) => index > firstIndex && SIGNATURE.test(line.trimEnd()),
  );
  const closingIndex = findClosing(signatureIndex < 0 ? lines : lines.slice(0, signatureIndex));
  cutFrom(closingIndex < 0 ? signatureIndex : closingIndex, "signatures");
  return lines.join("\n").trim();
}

function startsUnmarkedQuote(line: string, index: number, lines: string[]): boolean {
  if (SEPARATOR.test(line)) return true;
  const findNextLine = () => lines.slice(index + 1, index + 5).find((next) => next.trim()) ?? "";
  if (FROM_HEADER.test(line)) return NEXT_HEADER.test(findNextLine());
  // An attribution with an address or a time, above text that has no quotation marks.
  return (
    isAttribution(line) && /@|\d:\d\d/.test(line) && line[0] !== ">" && findNextLine()[0] !== ">"
  );
}

function isAttribution(line: string): boolean {
  return line.length < MAX_ATTRIBUTION_LENGTH && /[:：]$/.test(line.trimEnd()) && WROTE.test(line);
}

/** Marks the lines that start with `>`, and the attribution above them, which may be wrapped. */
function markQuotedLines(lines: string[]): boolean[] {
  const isQuoted = lines.map((line) => /^ {0,3}>/.test(line));
  let lastIndex = -1;
  for (const [index, line] of lines.entries()) {
    if (isQuoted[index] && lastIndex >= 0 && !isQuoted[lastIndex]) {
      const [previous = "", last = ""] = [lines[lastIndex - 1], lines[lastIndex]];
      const isWrapped = /\d{4}|\d:\d\d|</.test(previous) && !/\d{4}/.test(last);
      const attribution = isWrapped ? `${previous} ${last}` : last;
      if (isAttribution(attribution) || /@.{1,80}:$/.test(last.trimEnd().slice(-100)))
        isQuoted.fill(true, lastIndex - Number(isWrapped), lastIndex + 1);
    }
    if (line.trim() !== "") lastIndex = index;
  }
  return isQuoted;
}

/** The index of a line such as "Kind regards," that only a name and an address follow, or -1. */
function findClosing(lines: string[]): number {
  let [closingIndex, lineCount] = [-1, 0];
  const firstIndex = lines.findIndex((line) => line.trim() !== "");
  for (let index = lines.length - 1; index > firstIndex; index--) {
    const line = lines[index]?.trim() ?? "";
    if (line === "") continue;
    if (CLOSING.test(line)) closingIndex = index;
    const wordCount = line.match(/\p{L}{2,}/gu)?.length ?? 0;
    const isSentence = wordCount > 3 && /\p{Ll}{3}[.?!]$/u.test(line);
    if (closingIndex >= 0 || isSentence || wordCount > MAX_SIGNATURE_WORDS) break;
    if (++lineCount > MAX_SIGNATURE_LINES) break;
  }
  return closingIndex;
}
