/** HTML that needs no escaping. */
export class Markup {
  constructor(readonly source: string) {}
}

type Content = string | number | Markup | undefined | false | Content[];

function renderContent(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(renderContent).join("");
  if (content === undefined || content === false) return "";
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template tag that escapes every interpolated value except `Markup`. */
export function markup(literals: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(
    literals.map((literal, index) => literal + renderContent(contents[index])).join(""),
  );
}
