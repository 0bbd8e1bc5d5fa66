import { stripVTControlCharacters } from 'node:util';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { Artifact, AuditSubject, Collection, CollectionFailure, Listing } from '@/lib/audit/model/snapshot';
import { buildSnapshot } from '@/lib/audit/snapshot/build-snapshot';
import { shorten } from '@/lib/audit/text/shorten';
import { messageOf } from '@/lib/platform/errors';
import { listAgent } from './a2a/fetch-card';
import { CollectError } from './collect-error';
import { FIXES } from './fixes';
import { LIST_LIMITS, refuseDeepJson } from './limits';
import type { Listed } from './mcp/list-catalogue';
import { listRemote } from './mcp/list-remote';
import { listWorkingTree } from './npm/list-working-tree';
import { artifactForSaved, prepareServer } from './prepare-server';
import { requireSandbox } from './sandbox/probe';
import { redactorFor, type Redactor } from './secrets/redact';

interface Observed extends Listed, Pick<Listing, 'origin' | 'transport' | 'identity'> {
  artifact: Artifact | null;
}

const MESSAGE_CHARS = 1000;
const OUTPUT_CHARS = 1500;

/** Lists a server and makes its snapshot. Whatever goes wrong comes back as a failure; it rejects only when `signal` is aborted. */
export async function collect(subject: AuditSubject, options: CollectOptions): Promise<Collection> {
  const redactor = redactorFor(subject.credentials);
  try {
    options.signal?.throwIfAborted();
    const { artifact, catalogue, cutShort, ...listing } = subject.savedCatalogue
      ? await observeSaved(subject, subject.savedCatalogue, options)
      : await observeLive(subject, options);
    options.signal?.throwIfAborted();
    const snapshot = buildSnapshot({
      settings: subject.settings,
      artifact,
      catalogue: redactor.json(catalogue),
      listing: { ...listing, clientCapabilities: [], complete: cutShort === null },
    });
    return { snapshot, failure: cutShort && failureOf(cutShort, redactor) };
  } catch (error) {
    options.signal?.throwIfAborted();
    const fault =
      error instanceof CollectError
        ? error
        : new CollectError('install-failed', 'The server could not be made ready on this machine.', messageOf(error));
    return { snapshot: null, failure: failureOf(fault, redactor) };
  }
}

async function observeLive(subject: AuditSubject, options: CollectOptions): Promise<Observed> {
  const { source } = subject.settings;
  const hosted = { origin: 'live', artifact: null } as const;
  if (source.type === 'remote') return { ...(await listRemote(source, subject.credentials, options)), ...hosted };
  if (source.type === 'a2a') return { ...(await listAgent(source.url, subject.credentials, options)), ...hosted };
  const prepared = await prepareServer(subject, options);
  if (prepared === null) {
    throw new CollectError('unsupported', `This server has no address or command. ${FIXES[options.surface].catalogue}`);
  }
  await requireSandbox();
  const { listing, artifact } = await listWorkingTree(prepared, options);
  return { ...listing, origin: 'live', artifact };
}

async function observeSaved(
  subject: AuditSubject,
  { catalogue, artifactHash }: NonNullable<AuditSubject['savedCatalogue']>,
  options: CollectOptions,
): Promise<Observed> {
  refuseDeepJson(catalogue);
  if (Object.values(catalogue).some((list) => Array.isArray(list) && list.length > LIST_LIMITS.entries)) {
    throw new CollectError('too-large', `A list in the saved catalogue has over ${LIST_LIMITS.entries} entries.`);
  }
  const artifact = await artifactForSaved(subject, artifactHash, options);
  if (artifactHash !== null && artifactHash !== artifact?.hash) {
    const now = artifact ? `${artifact.name} is now ${artifact.hash}` : 'this server has no artifact to compare';
    const message = `The saved catalogue is for the artifact ${artifactHash}, but ${now}. Save a catalogue of this version.`;
    throw new CollectError('unsupported', message);
  }
  const unlisted = { protocolVersion: null, transport: null, identity: 'anonymous', cutShort: null };
  return { ...unlisted, origin: 'saved', artifact, catalogue };
}

/** Redacts before it cuts, so that no part of a secret is left at the edge. */
function failureOf({ code, message, output }: CollectError, redactor: Redactor): CollectionFailure {
  const plain = (text: string): string =>
    stripVTControlCharacters(text)
      .replace(/[^\P{Cc}\n\t]/gu, '')
      .toWellFormed();
  const clean = (text: string): string => redactor.text(plain(redactor.text(text))).trim();
  const printed = clean(output).replace(/\n\s+at .*/g, '');
  const [head, tail] = [shorten(printed, OUTPUT_CHARS / 3), printed.slice((-OUTPUT_CHARS * 2) / 3).toWellFormed()];
  const quoted = printed.length > OUTPUT_CHARS ? `${head}\n${tail}` : printed;
  return { code, message: shorten(clean(message), MESSAGE_CHARS) + (quoted && `\nIt said:\n${quoted}`) };
}
