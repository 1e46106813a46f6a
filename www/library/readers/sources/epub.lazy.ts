// EPUB 2 and 3: the content documents of the spine, in reading order.
import { createUnreadableError } from "../source.js";
import { collapseWhitespace, findYear } from "./fields.js";
import type { Attributes } from "./markup.lazy.js";
import type { SourceInput, SourceOutput } from "./types.js";

const ENCRYPTION = "META-INF/encryption.xml";
/** Its number would be joined to the word before it. */
const NOTE_REFERENCE = /<a\s[^<>]{0,200}noteref[^<>]{0,200}>.{1,40}?<\/a>/g;

interface Element {
  name: string;
  attributes: Attributes;
  text: string;
}

export default async function readEpub(input: SourceInput): Promise<SourceOutput> {
  const { path } = input;
  const [zip, markup] = await Promise.all([input.openZip(), input.importMarkup()]);

  /** Returns a function that selects the elements of the entry by name. */
  async function indexElements(entryName: string) {
    const elements: Element[] = [];
    markup.parseXml(path, await zip.readText(entryName), {
      open: (name, attributes) => elements.push({ name, attributes, text: "" }),
      text(text) {
        const last = elements.at(-1);
        if (last) last.text += text;
      },
    });
    return (name: string) => elements.filter((element) => element.name === name);
  }

  const [rootFile] = (await indexElements("META-INF/container.xml"))("rootfile");
  const packagePath = rootFile?.attributes["full-path"] ?? "";
  const select = await indexElements(packagePath);
  const ciphers = zip.has(ENCRYPTION) ? (await indexElements(ENCRYPTION))("CipherReference") : [];
  const encryptedNames = new Set(ciphers.map(({ attributes }) => resolveHref(attributes.URI, "")));
  const items = new Map(select("item").map(({ attributes }) => [attributes.id, attributes]));
  const spine = select("itemref").map(({ attributes }) => items.get(attributes.idref));
  const names = spine
    .filter((item) => item?.["media-type"]?.includes("html"))
    .map((item) => resolveHref(item?.href, packagePath));

  const texts = [];
  for (const name of new Set(names)) {
    if (encryptedNames.has(name))
      throw createUnreadableError(path, "the book is encrypted (DRM); use a copy without it");
    const html = (await zip.readText(name)).replace(NOTE_REFERENCE, "");
    texts.push(markup.extractHtmlText(path, html, "head"));
  }
  const getValues = (name: string) => select(name).map(({ text }) => collapseWhitespace(text));
  return {
    text: texts.filter(Boolean).join("\n\n"),
    fields: {
      title: getValues("title")[0],
      author: getValues("creator").join("; "),
      year: findYear(getValues("date")[0]),
    },
  };
}

/** The name of the zip entry that `href` refers to, from the entry `baseName`. */
function resolveHref(href: string | undefined, baseName: string): string {
  return decodeURIComponent(new URL(href ?? "", `file:///${baseName}`).pathname.slice(1));
}
