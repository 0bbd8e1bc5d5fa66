import { readdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { decode } from '@/lib/audit/import/document/decode';
import { readDocument } from '@/lib/audit/import/document/read-document';
import { IMPORT_LIMITS } from '@/lib/audit/import/limits';
import { SEED_LIMITS, testSetupSchema, type TestSetup } from '@/lib/audit/model/test-setup';
import { isObject } from '@/lib/audit/snapshot/json';
import { parseOrRefuse } from '@/lib/platform/errors';
import { cannotUse, readInput } from '../io/read-input';

const SAMPLES_ADVICE = '--samples takes arguments by tool, in JSON or YAML: {"read_note": [{"id": "n-1"}]}.';
const SEED_ADVICE = `--seed takes a folder of at most ${SEED_LIMITS.files} files and ${SEED_LIMITS.bytes / 1024 ** 2} MB.`;

function parseSamples(bytes: Buffer, file: string): TestSetup['samples'] {
  const { value } = readDocument(decode(bytes), file);
  if (!isObject(value)) throw new Error('It does not map tool names to arguments');
  const lists = Object.entries(value).map(([tool, samples]) => [tool, [samples].flat()]);
  return parseOrRefuse(testSetupSchema, { samples: Object.fromEntries(lists) }).samples;
}

function readSamples(file: string): Promise<TestSetup['samples']> {
  return readInput(
    file,
    `the samples ${file}`,
    IMPORT_LIMITS.bytes,
    (bytes) => parseSamples(bytes, file),
    SAMPLES_ADVICE,
  );
}

/** Links are left out: one could lead anywhere on this machine, and the server gets whatever is read here. */
async function readSeedFiles(folder: string): Promise<TestSetup['seedFiles']> {
  const seedFiles: TestSetup['seedFiles'] = [];
  const pending = [''];
  let bytes = 0;
  for (const inner of pending) {
    for (const entry of await readdir(path.join(folder, inner), { withFileTypes: true })) {
      const name = path.posix.join(inner, entry.name);
      if (entry.isDirectory()) pending.push(name);
      if (!entry.isFile()) continue;
      bytes += (await stat(path.join(folder, name))).size;
      if (bytes > SEED_LIMITS.bytes || seedFiles.length === SEED_LIMITS.files) throw new Error('It holds too much');
      seedFiles.push({ path: name, base64: await readFile(path.join(folder, name), 'base64') });
    }
  }
  return parseOrRefuse(testSetupSchema, { seedFiles }).seedFiles;
}

export async function readTestSetup({ samples, seed }: { samples?: string; seed?: string }): Promise<TestSetup> {
  const refuseSeed = (error: unknown) => Promise.reject(cannotUse(`the seed folder ${seed}`, error, SEED_ADVICE));
  return {
    samples: samples ? await readSamples(samples) : {},
    seedFiles: seed ? await readSeedFiles(seed).catch(refuseSeed) : [],
  };
}
