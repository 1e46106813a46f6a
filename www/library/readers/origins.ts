// The generated columns for a file's origin: its path, directory, language and date.

export interface Origin {
  /** Equal for a text and its translations. */
  id: string;
  directory: string | undefined;
  language: string | undefined;
}

/** The directories at one `depth` of the paths, whose names are those of languages. */
export interface LanguageDirectories {
  depth: number;
  /** By directory name. */
  languages: Map<string, string>;
}

const DATE_IN_NAME =
  /(?<!\d)(1[5-9]\d\d|20[0-4]\d)(?:([-_./]?)(0[1-9]|1[0-2])\2(0[1-9]|[12]\d|3[01]))?(?!\d)/;
/** In fewer of the paths than this, such numbers are probably serial numbers. */
const MIN_DATED_FRACTION = 0.8;

export function findLanguageDirectories(
  paths: string[],
  parseLanguageName: (name: string) => string | undefined,
): LanguageDirectories | undefined {
  const directories = paths.map((path) => path.split("/").slice(0, -1));
  const sharedDepth = measureSharedDepth(directories);
  for (const depth of [sharedDepth, sharedDepth + 1]) {
    const names = directories.map((parts) => parts[depth] ?? "");
    const languages = new Map<string, string>();
    for (const name of new Set(names)) {
      const language = /^[^_-]+([_-]\w{2}|-Han[st])?$/.test(name) && parseLanguageName(name);
      if (language) languages.set(name, language);
    }
    const namedCount = names.filter((name) => languages.has(name)).length;
    if (new Set(languages.values()).size > 1 && namedCount * 2 > paths.length)
      return { depth, languages };
  }
  return undefined;
}

/** Returns a function from path to origin. Directories are relative to the paths' common prefix. */
export function createOriginResolver(
  paths: string[],
  languageDirectories: LanguageDirectories | undefined,
): (path: string) => Origin {
  const sharedDepth = measureSharedDepth(paths.map((path) => path.split("/").slice(0, -1)));
  const { depth = -1, languages } = languageDirectories ?? {};
  return (path) => {
    const parts = path.split("/");
    const language = languages?.get(parts.slice(0, -1)[depth] ?? "");
    const relativeParts = parts.filter(
      (_, index) => index >= sharedDepth && !(language && index === depth),
    );
    const id = language
      ? relativeParts.join("/").replace(new RegExp(`[._-]${language}(?=\\.\\w+$)`), "")
      : relativeParts.join("/");
    return { id, directory: relativeParts.slice(0, -1).join("/") || undefined, language };
  };
}

/**
 * Returns a function from an origin's id to the column `date` or `year`, if most of `ids` name
 * one. A file's name comes before its directories.
 */
export function createDateResolver(
  ids: string[],
): (id: string) => Record<string, string | undefined> {
  const findDate = (id: string) => {
    const inName = DATE_IN_NAME.exec(id.slice(id.lastIndexOf("/") + 1));
    return inName ?? DATE_IN_NAME.exec(id);
  };
  const dates = ids.map(findDate).filter((date) => date !== null);
  if (ids.length < 2 || dates.length < MIN_DATED_FRACTION * ids.length) return () => ({});
  const hasDays = dates.every((date) => date[4]);
  return (id) => {
    const [, year, , month, day] = findDate(id) ?? [];
    return hasDays ? { date: year && `${year}-${month}-${day}` } : { year };
  };
}

function measureSharedDepth(directories: string[][]): number {
  const [first = []] = directories;
  const depth = first.findIndex((name, index) =>
    directories.some((parts) => parts[index] !== name),
  );
  return depth < 0 ? first.length : depth;
}
