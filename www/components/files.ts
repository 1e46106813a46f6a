// Downloads, and files that the user drops or selects.

export function downloadFile(
  name: string,
  content: BlobPart | Uint8Array,
  type = "application/octet-stream",
): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content as BlobPart], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Prefixes the file's name with its directories, since they may denote languages or groups. */
export function includePathInName(file: File, path = file.webkitRelativePath): File {
  return path && path !== file.name ? new File([file], path, file) : file;
}

async function listFiles(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [includePathInName(file, entry.fullPath.slice(1))];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[][] = [];
  // `readEntries` returns a directory's entries in batches.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (entries.length === 0) return files.flat().sort(compareByName);
    files.push(...(await Promise.all(entries.map(listFiles))));
  }
}

const collator = new Intl.Collator("en", { numeric: true });
export const compareByName = (a: File, b: File) => collator.compare(a.name, b.name);

export async function readDroppedFiles({ items }: DataTransfer): Promise<File[]> {
  const reads = [...items].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? listFiles(entry) : (item.getAsFile() ?? []);
  });
  return (await Promise.all(reads)).flat();
}

/** Converts a project's name to a file name without an extension. */
export function toFileName(name: string): string {
  return name.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "topics";
}
