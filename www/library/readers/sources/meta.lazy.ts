// The JSON of "Download your information" from Facebook, Messenger and Instagram.
import { toConversation } from "./conversation.js";
import { formatTimestamp } from "./fields.js";
import type { Fields, SourceInput, SourceOutput } from "./types.js";

/** A message, a post or a comment. Each kind has some of these keys. */
interface Item {
  sender_name?: string;
  senderName?: string;
  content?: string;
  text?: string;
  type?: string;
  call_duration?: number;
  timestamp_ms?: number;
  timestamp?: number;
  creation_timestamp?: number;
  title?: string;
  data?: { post?: string; comment?: { comment?: string; author?: string } }[];
  media?: { title?: string; creation_timestamp?: number }[];
  string_map_data?: Record<string, { value?: string; timestamp?: number } | undefined>;
}

interface Thread {
  messages: Item[];
  title?: string;
  threadName?: string;
}

/** The app writes these as if the sender had typed them. */
const NOTICE =
  /^(?:Liked a message|Reacted \S+ to your message|.{1,60} (?:sent an attachment|unsent a message|reacted \S+ to your message|(?:left|joined|created|named) the (?:group|call|video chat).{0,80}|(?:added|removed) .{1,80} (?:to|from) the group|changed the (?:group photo|(?:chat )?theme).{0,40}|set (?:the|your|his|her|their) (?:own )?nickname.{1,120}|missed (?:a|your) (?:video )?(?:call|chat).{0,60})|You are now connected on Messenger)\.?\s*$/;

export default async function readMetaExport(input: SourceInput): Promise<SourceOutput> {
  const json = JSON.parse(await input.readRawText()) as Partial<Thread>;
  const lists: unknown[] = Array.isArray(json) ? [json] : Object.values(json);
  const items = (json.messages ?? lists.find(Array.isArray) ?? []) as Item[];
  const thread = repairEncoding(json.title ?? json.threadName);
  const records: Fields[] = [];
  for (const item of items) {
    const { date, sender, text = "" } = json.messages ? readMessage(item) : readPost(item);
    const isNotice =
      item.call_duration !== undefined ||
      /^(Call|Subscribe|Unsubscribe)$/.test(item.type ?? "") ||
      (json.messages !== undefined && NOTICE.test(text));
    if (text === "" && input.setAside("messages and posts without text", "")) continue;
    if (isNotice && input.setAside("system messages", text)) continue;
    records.push({ date, sender, thread, text });
  }
  // Threads are exported newest first.
  if ((records[0]?.date ?? "") > (records.at(-1)?.date ?? "")) records.reverse();
  return toConversation(input, records, "sender");
}

function readMessage(item: Item): Fields {
  return {
    date: formatTimestamp(item.timestamp_ms ?? item.timestamp),
    sender: repairEncoding(item.sender_name ?? item.senderName),
    text: repairEncoding(item.content ?? item.text),
  };
}

function readPost({ data = [], media, string_map_data: map, ...item }: Item): Fields {
  const comment = data.find((entry) => entry.comment)?.comment;
  // Facebook's `title` describes the action, and Instagram's is the caption.
  const caption = media && (item.title || media[0]?.title);
  const post = data.find((entry) => entry.post)?.post;
  const seconds =
    item.timestamp ??
    item.creation_timestamp ??
    media?.[0]?.creation_timestamp ??
    map?.Time?.timestamp;
  return {
    date: formatTimestamp(seconds && seconds * 1000),
    sender: repairEncoding(comment?.author),
    text: repairEncoding(post ?? comment?.comment ?? caption ?? map?.Comment?.value),
  };
}

const decoder = new TextDecoder("utf-8", { fatal: true });

/** Most of these exports escape each UTF-8 byte as a character. Those of encrypted chats do not. */
function repairEncoding(text: string | undefined): string | undefined {
  if (typeof text !== "string") return undefined;
  if (!/[\x80-\xff]/.test(text) || /[\u0100-\uffff]/.test(text)) return text;
  try {
    return decoder.decode(Uint8Array.from(text, (byte) => byte.charCodeAt(0)));
  } catch {
    return text;
  }
}
