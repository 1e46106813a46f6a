// The screen is in the URL's fragment, so the back button works on any static host. The fragment
// holds only a screen's name and a topic's number: the browser's history must not hold user text.

export const SCREENS = [
  "start",
  "data",
  "seeds",
  "train",
  "topics",
  "dictionary",
  "languages",
  "documents",
  "codes",
  "compare",
  "export",
] as const;
export type Screen = (typeof SCREENS)[number];

/** "trends" leads to the trends of the Compare screen. */
type LinkTarget = Screen | "trends";

export function getLink(screen: LinkTarget, topicId?: number): string {
  return topicId === undefined ? `#/${screen}` : `#/${screen}/${topicId + 1}`;
}

export class Router {
  screen = $state<Screen>("start");
  isTrendLink = $state(false);

  /** `selectTopic` is called whenever the fragment changes to one that names a topic. */
  constructor(private readonly selectTopic: (topicId: number) => void) {
    this.#readFragment();
    addEventListener("hashchange", () => this.#readFragment());
  }

  navigate(screen: LinkTarget, topicId?: number): void {
    location.hash = getLink(screen, topicId);
    this.#readFragment();
  }

  /** Once the trends are shown, a reload or the back button must not select them again. */
  replaceTrendLink(): void {
    history.replaceState(null, "", location.hash.replace("trends", "compare"));
    this.isTrendLink = false;
  }

  #readFragment(): void {
    const [, name, topicNumber = ""] = location.hash.split("/");
    this.isTrendLink = name === "trends";
    this.screen = this.isTrendLink
      ? "compare"
      : (SCREENS.find((screen) => screen === name) ?? "start");
    if (/^\d+$/.test(topicNumber)) this.selectTopic(Number(topicNumber) - 1);
  }
}
