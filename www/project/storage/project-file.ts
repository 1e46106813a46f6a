import type { ProjectData } from "../project-data.js";
import { openContainer, writeContainer } from "./container.js";
import { migrateV1, type StateV1 } from "./schema-v1.js";
import { FORMAT_VERSION, type StoredProject } from "./schema-v2.js";
import { deserializeProject, serializeProject } from "./serialization.js";

type SectionSizes = [name: string, size: number][];

const STATE_SECTION = "state";

class NewerFormatError extends Error {}

export async function writeProjectFile(data: ProjectData): Promise<Blob> {
  const { release, state, sections } = await serializeProject(data);
  const payloads = Object.entries({
    [STATE_SECTION]: new Blob([JSON.stringify(state)]),
    ...sections,
  });
  return writeContainer(
    FORMAT_VERSION,
    { release, sections: payloads.map(([name, { size }]) => [name, size]) },
    payloads.map(([, payload]) => payload),
  );
}

export async function readProjectFile(file: File): Promise<ProjectData> {
  try {
    return await deserializeProject(await readStoredProject(file));
  } catch (cause) {
    const problem =
      cause instanceof NewerFormatError
        ? "was saved by a newer Polytopic; open it in that version"
        : "is cut short or damaged; use another copy of it";
    throw new Error(`“${file.name}” ${problem}`, { cause });
  }
}

async function readStoredProject(file: Blob): Promise<StoredProject> {
  const { formatVersion, readHeader, slicePayloads } = await openContainer(file);
  if (formatVersion > FORMAT_VERSION) throw new NewerFormatError();
  if (formatVersion === 1) {
    const { state, sizes } = await readHeader<{ state: StateV1; sizes: SectionSizes }>();
    return migrateV1(state, slicePayloads(sizes));
  }
  const header = await readHeader<{ release: string; sections: SectionSizes }>();
  const { [STATE_SECTION]: state, ...sections } = slicePayloads(header.sections);
  return { release: header.release, state: JSON.parse((await state?.text()) ?? ""), sections };
}
