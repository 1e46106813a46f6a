// An account's export has media, settings and a viewer beside the texts.
import type { SetAside } from "../table/types.js";

const MEDIA = /\.(jpe?g|png|gif|webp|heic|mp[34]|m4a|aac|opus|ogg|3gp|mov|wav|vcf|was)$/i;

/**
 * `marker` identifies an export, and captures its directory. `isOther` selects the files in that
 * directory that are not what the account's owner wrote.
 */
const LAYOUTS: { marker: RegExp; isOther: (path: string) => boolean }[] = [
  {
    marker: /^(|.*\/)data\/tweets?(-part\d+)?\.js$/,
    isOther: (path) => !/(^|\/)data\/(community-)?tweets?(-part\d+)?\.js$/.test(path),
  },
  {
    marker: /^(|.*?\/)(?:your_\w+_activity\/)?messages\/\w+\/[^/]+\/message_\d+\.json$/,
    isOther: (path) =>
      !/(^|\/)(message_\d+|(your_|group_)?posts(_\w*)?_\d+|(post_)?comments(_\d+)?)\.json$/.test(
        path,
      ),
  },
  { marker: /^(|.*\/)message_\d+\.json$/, isOther: (path) => MEDIA.test(path) },
  { marker: /^(|.*\/)(_chat|[^/]*WhatsApp[^/]*)\.txt$/, isOther: (path) => MEDIA.test(path) },
  // Nexis adds a list of the articles to a download of separate files.
  {
    marker: /^(|.*\/)(?![^/]*_doclist)[^/]+\.(docx|rtf|pdf)$/i,
    isOther: (path) => /_doclist\.(docx|rtf|pdf)$/i.test(path),
  },
];

/** Returns `files` without the other files of any account's export among them. */
export function selectExportedTexts<File extends { path: string }>(
  files: File[],
): { files: File[]; setAside: SetAside[] } {
  const others = new Set<File>();
  for (const { marker, isOther } of LAYOUTS) {
    const roots = new Set(files.flatMap(({ path }) => marker.exec(path)?.[1] ?? []));
    if (roots.size === 0) continue;
    const isInExport = (path: string) =>
      roots.has("") ||
      [...path.matchAll(/\//g)].some(({ index }) => roots.has(path.slice(0, index + 1)));
    for (const file of files) if (isOther(file.path) && isInExport(file.path)) others.add(file);
  }
  const [first] = others;
  return {
    files: files.filter((file) => !others.has(file)),
    setAside: first
      ? [{ what: "other files of the export", count: others.size, example: first.path }]
      : [],
  };
}
