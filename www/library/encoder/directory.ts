// Resolves what a caller gives as a directory.
import { nodeModule } from "../engine/host.js";
import { messageOf, PolytopicError } from "../errors.js";

/** Returns a URL that ends in a slash. In Node, a string without a scheme is a path. */
export function resolveDirectoryUrl(optionName: string, directory: unknown): string {
  const isPath = nodeModule && typeof directory === "string" && !/^(https?|file):/i.test(directory);
  const address = isPath ? nodeModule?.("node:url").pathToFileURL(directory) : directory;
  const base = globalThis.location?.href;
  if (!(typeof address === "string" || address instanceof URL) || !URL.canParse(address, base)) {
    throw new PolytopicError(
      "invalid-option",
      `invalid option \`${optionName}\`: expected a directory's URL or path`,
    );
  }
  const url = new URL(address, base);
  url.pathname = url.pathname.replace(/\/?$/, "/");
  return url.href;
}

/** Reads those of `files` that have one of `modelPaths`, relative to the model's directory. */
export async function readFileObjects(files: unknown[], modelPaths: string[]) {
  if (!files.every((file) => file instanceof File)) {
    throw new PolytopicError(
      "invalid-option",
      "invalid option `directory`: expected a URL, a path, or File objects",
    );
  }
  const getPath = (file: File) => file.webkitRelativePath || file.name;
  const [prefix = ""] = files
    .map(getPath)
    .filter((path) => /(^|\/)(config\.json|model\.safetensors)$/.test(path))
    .map((path) => path.replace(/[^/]*$/, ""))
    .sort((a, b) => a.length - b.length);
  const contents = new Map<string, Uint8Array<ArrayBuffer>>();
  for (const path of modelPaths) {
    const [file, duplicate] = files.filter((candidate) => getPath(candidate) === prefix + path);
    if (duplicate) {
      throw new PolytopicError(
        "invalid-option",
        `invalid option \`directory\`: two files are named ${path}; name a file in a subdirectory ` +
          'by its path, such as "1_Pooling/config.json"',
      );
    }
    const buffer = await file?.arrayBuffer().catch((cause: unknown) => {
      const message = `could not read the encoder's file ${path} (${messageOf(cause)})`;
      throw new PolytopicError("encoder-unavailable", message, { cause });
    });
    if (buffer) contents.set(path, new Uint8Array(buffer));
  }
  return contents;
}
