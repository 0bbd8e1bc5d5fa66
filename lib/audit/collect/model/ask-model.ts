import path from 'node:path';
import pLimit from 'p-limit';
import { remarkSchema, type ModelOpinion, type Remark } from '@/lib/audit/model/model-opinion';
import type { Snapshot } from '@/lib/audit/model/snapshot';
import { shorten } from '@/lib/audit/text/shorten';
import { configuredModel, type ModelSettings } from '@/lib/platform/config';
import { messageOf } from '@/lib/platform/errors';
import { digestOf } from '@/lib/platform/hash';
import { jsonCache } from '../json-cache';
import { openEndpoint } from './endpoint';
import { batchesOf, excerptsOf, sizeOf, type Excerpt } from './excerpts';
import { PROMPT_VERSION, promptFor, readAnswer } from './question';

interface AskOptions {
  cacheDir: string;
  allowedRanges: readonly string[];
  signal?: AbortSignal;
}

const MAX_CHARACTERS = 2_000_000;
const DEADLINE_MINUTES = 5;
const CALLS_AT_ONCE = 3;
const MAX_REASON = 300;

function withoutKey(text: string, { key }: ModelSettings): string {
  return key ? text.replaceAll(key, '[redacted]') : text;
}

/** Hands over each answer as it comes, so that an audit which fails part-way leaves the next one less to ask. */
async function askAbout(
  excerpts: Excerpt[],
  settings: ModelSettings,
  { allowedRanges, signal }: AskOptions,
  keep: (excerpt: Excerpt, remarks: Remark[]) => Promise<void>,
): Promise<void> {
  const endpoint = await openEndpoint(settings, allowedRanges);
  const deadline = AbortSignal.timeout(DEADLINE_MINUTES * 60_000);
  const stop = signal ? AbortSignal.any([signal, deadline]) : deadline;
  const failures: unknown[] = [];
  await pLimit(CALLS_AT_ONCE).map(batchesOf(excerpts), async (batch) => {
    if (failures.length > 0) return;
    try {
      const answers = readAnswer(await endpoint.complete(promptFor(batch), stop), batch);
      for (const [index, excerpt] of batch.entries()) await keep(excerpt, answers[index] ?? []);
    } catch (error) {
      failures.push(deadline.aborted ? new Error(`The model did not finish in ${DEADLINE_MINUTES} minutes.`) : error);
    }
  });
  await endpoint.close();
  if (failures.length > 0) throw failures[0];
}

async function opinionOn(snapshot: Snapshot, settings: ModelSettings, options: AskOptions): Promise<ModelOpinion> {
  const excerpts = excerptsOf(snapshot.catalogue);
  if (sizeOf(excerpts) > MAX_CHARACTERS) {
    return { error: `The catalogue has over ${MAX_CHARACTERS.toLocaleString('en')} characters, too many for a model.` };
  }
  const { model, url } = settings;
  const cache = jsonCache(path.join(options.cacheDir, 'model-answers'), remarkSchema.array());
  // An answer can be swayed by the rest of its batch, so one server's answers never serve another.
  const scope = digestOf([PROMPT_VERSION, model, url, snapshot.settings.source]);
  const answers = new Map<Excerpt, Remark[] | undefined>();
  for (const excerpt of excerpts) answers.set(excerpt, await cache.read([scope, excerpt]));

  const unanswered = excerpts.filter((excerpt) => !answers.get(excerpt));
  if (unanswered.length > 0) {
    await askAbout(unanswered, settings, options, (excerpt, said) => {
      const remarks = said.map((one) => ({ ...one, reason: shorten(withoutKey(one.reason, settings), MAX_REASON) }));
      answers.set(excerpt, remarks);
      return cache.write([scope, excerpt], remarks);
    });
  }
  const remarks = [...answers].flatMap(([{ subject }, said = []]) => said.map((remark) => ({ ...remark, subject })));
  return { model, remarks };
}

/** Undefined when no model is configured or there is nothing to show it. A failure is returned, never thrown. */
export async function askModel(snapshot: Snapshot | null, options: AskOptions): Promise<ModelOpinion | undefined> {
  try {
    const settings = configuredModel();
    return settings && snapshot ? await opinionOn(snapshot, settings, options) : undefined;
  } catch (error) {
    return { error: messageOf(error) };
  }
}
