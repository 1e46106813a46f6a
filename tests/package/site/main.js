// What another site would write. The stop list and the workbook's writer are fetched when needed.
import { configure, createCorpus, train } from "polytopic";

const texts = Array.from({ length: 20 }, (_, row) =>
  row % 2
    ? "Das Segel, der Kiel und das Ruder. Ein Segel!"
    : "Der Hafer, die Gerste und der Roggen. Ein Hafer!",
);

async function run() {
  const { threads } = await configure({ threads: 2 });
  const model = await train(await createCorpus(texts, { language: "de", phrases: false }), {
    topics: 2,
  });
  const best = (await model.topics()).map(({ words }) => words[0].word).sort();
  const workbook = await model.export("documents-xlsx");
  return `${best.join(" ")} on ${threads} threads, ${await workbook.slice(0, 2).text()}`;
}

run()
  .catch(String)
  .then((outcome) => {
    if (globalThis.document) document.body.textContent = outcome;
    else console.log(outcome);
  });
