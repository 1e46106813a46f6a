// tweets.js from the archive of a Twitter or X account: an assignment of JSON, which is never run.
import { formatDateTime } from "./fields.js";
import type { SourceInput, SourceOutput } from "./types.js";

interface Tweet {
  id_str?: string;
  created_at?: string;
  full_text?: string;
  text?: string;
  in_reply_to_screen_name?: string;
  favorite_count?: string | number;
  retweet_count?: string | number;
}

export default async function readTweets(input: SourceInput): Promise<SourceOutput> {
  const { decodeEntities } = await input.importMarkup();
  const script = await input.readRawText();
  const json = script.slice(script.indexOf("["), script.lastIndexOf("]") + 1);
  const records = (JSON.parse(json) as (Tweet & { tweet?: Tweet })[]).map((item) => {
    const tweet = item.tweet ?? item;
    const text = decodeEntities(tweet.full_text ?? tweet.text ?? "");
    const repliedTo = tweet.in_reply_to_screen_name;
    return {
      id: tweet.id_str,
      date: formatDateTime(tweet.created_at),
      type: text.startsWith("RT @") ? "retweet" : repliedTo ? "reply" : "tweet",
      "in reply to": repliedTo,
      likes: tweet.favorite_count?.toString(),
      retweets: tweet.retweet_count?.toString(),
      text,
    };
  });
  return { records, roles: { text: ["text"], date: "date", group: "type" } };
}
