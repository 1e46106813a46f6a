// A browser runs WebAssembly unoptimised until it has seen what is hot, which doubles the time of a
// first small job. A rehearsal on made-up documents gets that over with while nobody waits.
import { createCorpus } from "../corpus/corpus.js";
import { train } from "./train.js";

const WORDS = 4000;
const DOCUMENTS = 2000;
const LENGTH = 48;
/** The first round shows what is hot, and the compiler works during the second. */
const ROUNDS = 2;
/** What makes the tokeniser take each of its usual paths. */
const PROSE = "The New York Times: it's 3.5 well-known (e.g. a@b.org),\n\n> and so on.";

export async function warmUp(): Promise<void> {
  const letters = (digit: string) => String.fromCharCode(97 + parseInt(digit, 26));
  const words = Array.from(
    { length: WORDS },
    (_, index) => `w${index.toString(26).replace(/./g, letters)}`,
  );
  const getWord = (row: number, index: number) =>
    words[(row * 7 + index * index * row) % WORDS] as string;
  const documents = Array.from({ length: DOCUMENTS }, (_, row) => ({
    tokens: Array.from({ length: LENGTH }, (_, index) => getWord(row, index)),
  }));
  const texts = documents.map(({ tokens }) => `${PROSE} ${tokens.join(" ")}`);
  for (let round = 0; round < ROUNDS; round++) {
    (await createCorpus(texts)).dispose();
    const corpus = await createCorpus(documents);
    const training = train(corpus, { topics: 24, maxPasses: 3, onProgress() {} });
    const analysis = await training.finally(() => corpus.dispose());
    const reading = Promise.all([analysis.topicWords(), analysis.documentTopics()]);
    await reading.finally(() => analysis.dispose());
  }
}
