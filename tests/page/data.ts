// Made-up texts with known themes. They come out the same in every run.
import writeExcelFile from "write-excel-file/node";

function createRandomPicker(seed: number): <T>(items: readonly T[]) => T {
  return (items) => items[((seed = (seed * 48_271) % 2_147_483_647) >> 4) % items.length] as never;
}

export const THEMES = {
  delivery: "parcel courier tracking doorstep driver depot postage package".split(" "),
  price: "price discount expensive cheap refund voucher bargain invoice".split(" "),
  staff: "staff friendly rude helpful manager cashier polite assistant".split(" "),
  website: "website password login checkout browser button crash search".split(" "),
};
const NAMES = Object.keys(THEMES) as (keyof typeof THEMES)[];

/** Every 250th answer is blank. "basically" and "stuff" are junk in the rest. */
export function generateAnswers(count: number) {
  const pick = createRandomPicker(7);
  return Array.from({ length: count }, (_, row) => {
    const theme = pick(NAMES);
    const words = Array.from({ length: 7 }, () => pick(THEMES[theme]));
    const answer = `The ${words.slice(0, 4).join(", ")}, and ${pick(["basically", "stuff", "so"])} the ${words.slice(4).join(", ")}.`;
    return {
      id: `R${count - row}`,
      region: pick(["North", "South", "West"]),
      theme,
      answer: row % 250 === 9 ? "" : answer,
    };
  });
}

export function createFile(name: string, content: string | Buffer) {
  return { name, mimeType: "application/octet-stream", buffer: Buffer.from(content) };
}

export function formatCsv(rows: string[][]): string {
  return rows.map((row) => row.map((cell) => `"${cell.replaceAll('"', '""')}"`).join()).join("\n");
}

const createSurveyRows = (count: number) => [
  ["respondent id", "region", "answer"],
  ...generateAnswers(count).map(({ id, region, answer }) => [id, region, answer]),
];

export const createSurveyCsv = (count = 400) =>
  createFile("survey.csv", formatCsv(createSurveyRows(count)));

export const createSurveyWorkbook = async (count: number) =>
  createFile("survey.xlsx", await writeExcelFile(createSurveyRows(count)).toBuffer());

/** The treatment adds answers about prices, which then say "refund". Party has no effect. */
export function createExperimentCsv() {
  const pick = createRandomPicker(5);
  const rows = Array.from({ length: 300 }, (_, row) => {
    const treatment = row % 2;
    const theme = pick(treatment ? [...NAMES, "price" as const, "price" as const] : NAMES);
    const words = Array.from({ length: 9 }, () => pick(THEMES[theme]));
    if (treatment && theme === "price") words.push("refund", "refund");
    const party = pick(["0", "0.167", "0.333", "0.5", "0.667", "0.833", "1.0"]);
    const text = row === 7 ? "" : `The ${words.join(", and ")}.`;
    return [String(treatment), row % 75 === 3 ? "NA" : party, pick(["0.5", "1.25", "2"]), text];
  });
  const header = ["treatment", "pid_rep", "weight", "open.ended.response"];
  return createFile("experiment.csv", formatCsv([header, ...rows]));
}

/** Each speaker has one party. The party of the last has only two speeches. */
export function createSpeechCsv() {
  const pick = createRandomPicker(3);
  const rows = generateAnswers(242).map(({ id, answer }, row) => [
    id,
    row < 240 ? `Speaker ${row % 24}` : "Speaker 24",
    row < 240 ? (["Blue", "Green", "Red"][row % 3] as string) : "Pirate",
    pick(["Lower", "Upper"]),
    `${13 + (row % 15)}/03/${2000 + Math.floor(row / 12)}`,
    answer,
  ]);
  const header = ["id", "speaker", "party", "chamber", "date", "text"];
  return createFile("speeches.csv", formatCsv([header, ...rows]));
}

/** Each word in English, Chinese and Arabic. */
export const TRANSLATED = {
  sea: [
    "ocean 海洋 محيط",
    "sailor 水手 بحار",
    "harbour 港口 ميناء",
    "island 岛屿 جزيرة",
    "storm 风暴 عاصفة",
  ],
  medicine: [
    "doctor 医生 طبيب",
    "hospital 医院 مستشفى",
    "nurse 护士 ممرضة",
    "patient 病人 مريض",
    "surgery 手术 جراحة",
  ],
  music: [
    "piano 钢琴 بيانو",
    "singer 歌手 مغني",
    "melody 旋律 لحن",
    "song 歌曲 أغنية",
    "guitar 吉他 قيثارة",
  ],
};

export function createTranslationsCsv() {
  const pick = createRandomPicker(11);
  const rows = Array.from({ length: 150 }, (_, row) => {
    const [theme, words] = pick(Object.entries(TRANSLATED));
    const generateText = (languageIndex: number, comma: string) =>
      Array.from({ length: 14 }, () => pick(words).split(" ")[languageIndex]).join(comma);
    return [`${theme}-${row}`, generateText(0, ", "), generateText(1, "，"), generateText(2, "، ")];
  });
  return createFile("translations.csv", formatCsv([["id", "en", "zh", "ar"], ...rows]));
}
