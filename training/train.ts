import { writeFileSync } from 'node:fs';
import { readRealCatalogues } from './corpus';
import { examplesFromHarmless, writtenExamples } from './examples';
import { fit } from './fit';
import { listPublishedServers } from './published-servers';

const WEIGHTS = new URL('../lib/audit/suites/poisoning/injected-instructions/weights.json', import.meta.url);

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error('Usage: npm run train:detect -- FOLDER, where FOLDER holds saved catalogues of harmless servers.');
  process.exit(2);
}

const real = [...readRealCatalogues(folder), ...listPublishedServers('training')];
const examples = [...writtenExamples(), ...real.flatMap(examplesFromHarmless)];
const text = `${JSON.stringify(fit(examples))}\n`;
writeFileSync(WEIGHTS, text);

const poisoned = examples.filter((example) => example.poisoned).length;
console.log(
  `Trained on ${poisoned} poisoned and ${examples.length - poisoned} harmless passages (${real.length} real servers).`,
);
console.log(`Wrote ${(text.length / 1e6).toFixed(1)} MB. Raise the versions of the rules that use these weights.`);
