// Short answers on planted subjects, with or without embeddings, so that the right codes are known.
import { createCorpus, train } from "polytopic";

export const SUBJECTS = [
  "price cost fee charge expensive cheap bill discount",
  "delivery parcel courier late shipping package arrive tracking",
  "staff manager rude friendly polite agent helpful clerk",
  "website login password browser page crash button screen",
  "fabric colour size cotton stitching sleeve collar zipper",
  "recycling plastic carbon waste climate compost emissions landfill",
].map((words) => words.split(" "));
const COMMON_WORDS = "shop order month store".split(" ");
const DIMENSION = 32;

export interface Answer {
  text: string;
  embedding?: number[];
}

/** Returns a function that writes an answer of six words on each of the given subjects. */
export function createAnswerWriter(hasEmbeddings: boolean, randomSeed = 1) {
  let state = randomSeed;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const draw = (words: string[]) => words[Math.floor(random() * words.length)];
  return (...subjects: number[]): Answer => {
    const words = subjects.flatMap((it) => Array.from({ length: 6 }, () => draw(SUBJECTS[it])));
    const text = [...words, draw(COMMON_WORDS)].join(" ");
    const embedding = Array.from({ length: DIMENSION }, (_, index) => {
      return 0.3 * (random() - 0.5) + Number(subjects.includes(index) || index === DIMENSION - 1);
    });
    return hasEmbeddings ? { text, embedding } : { text };
  };
}

/** Row `r` is about subject `r % subjectCount`. `ids` has the top topic of each subject's first row. */
export async function trainAnswers(
  hasEmbeddings: boolean,
  subjectCount = 4,
  topics = subjectCount,
) {
  const writeAnswer = createAnswerWriter(hasEmbeddings);
  const answers = Array.from({ length: 50 * subjectCount }, (_, row) =>
    writeAnswer(row % subjectCount),
  );
  const analysis = await train(await createCorpus(answers, { phrases: false }), { topics });
  const ids = [...(await analysis.topTopics()).top.subarray(0, subjectCount)];
  return { analysis, answers, ids, writeAnswer };
}
