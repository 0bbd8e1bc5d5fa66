import { stripVTControlCharacters } from 'node:util';
import type { Observed } from '@/lib/audit/model/behaviour';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { Artifact, AuditSubject, Snapshot } from '@/lib/audit/model/snapshot';
import type { TestSetup } from '@/lib/audit/model/test-setup';
import { UNLISTED } from '@/lib/audit/model/unobserved';
import { shorten } from '@/lib/audit/text/shorten';
import { messageOf } from '@/lib/platform/errors';
import { CollectError } from '../collect-error';
import { prepareServer } from '../prepare-server';
import { INSIDE } from '../sandbox/spec';
import { redactorFor } from '../secrets/redact';
import { configuredHosts } from './configured-hosts';
import { exerciseServer } from './exercise/exercise-server';
import { fitRecord } from './exercise/fit-record';
import { requireLab } from './lab/require-lab';
import { withLab } from './lab/with-lab';
import { buildWorld } from './world/build-world';
import { fakeCredentials } from './world/fake-credentials';

export interface ObserveOptions {
  setup: TestSetup;
  /** Definitions that the server listed earlier. Those that it no longer lists are called. */
  formerTools: unknown[];
  /** Tools with an open finding. They are probed first and in full, so that a repair is really seen. */
  suspectTools: string[];
  /** Time for calls, in place of the budget by number of tools. */
  budgetMs?: number;
}

const REASON_CHARS = 2000;
const REMOTE = { notApplicable: 'A hosted server runs elsewhere, so it cannot be watched in the sandbox.' };
const NO_CODE = { notApplicable: 'Gatehouse has no code of this server that it can run.' };
const HTTP_ONLY = {
  skipped: 'This launch serves HTTP, and tools are called only over stdio. Audit it with its stdio setting too.',
};
const NO_SNAPSHOT = {
  skipped: `${UNLISTED} its tools were not called. Fix that failure and audit it again.`,
};

/** Runs a local server in the lab and calls its tools. It rejects only when `signal` is aborted. */
export async function observeBehaviour(
  subject: AuditSubject,
  snapshot: Snapshot | null,
  options: CollectOptions & ObserveOptions,
): Promise<Observed> {
  options.signal?.throwIfAborted();
  const { type } = subject.settings.source;
  if (type === 'remote' || type === 'a2a') return REMOTE;
  if (type === 'catalogue') return NO_CODE;
  if (snapshot === null) return NO_SNAPSHOT;
  if (snapshot.artifact === null) return NO_CODE;
  if (snapshot.listing.transport === 'streamable-http' || snapshot.listing.transport === 'sse') return HTTP_ONLY;
  try {
    return await observe(subject, snapshot, snapshot.artifact, options);
  } catch (error) {
    options.signal?.throwIfAborted();
    const fault =
      error instanceof CollectError
        ? error
        : new CollectError('no-sandbox', 'The server could not be watched. Run gatehouse doctor.', messageOf(error));
    const printed = stripVTControlCharacters(fault.output)
      .replace(/\n +at .*|[^\P{Cc}\n]/gu, '')
      .trim();
    const reason = printed ? `${fault.message}\nIt said:\n${printed}` : fault.message;
    return { skipped: shorten(redactorFor(subject.credentials).text(reason), REASON_CHARS).toWellFormed() };
  }
}

async function observe(
  subject: AuditSubject,
  snapshot: Snapshot,
  { name, version, hash, lockfile }: Artifact,
  given: CollectOptions & ObserveOptions,
): Promise<Observed> {
  const pin = lockfile === null ? null : { version: version ?? '', lockfile };
  const options = { ...given, pin, listingHosts: [] };
  const { credentials, names } = fakeCredentials(subject.settings, subject.credentials);
  const prepared = await prepareServer({ ...subject, credentials }, options);
  if (prepared === null) return NO_CODE;
  if (prepared.artifact.hash !== hash) {
    return { skipped: `${name} has changed since it was listed, so it was not run. Audit it again.` };
  }
  await requireLab();
  const spec = await prepared.install();
  const installSteps = (await prepared.observeInstall?.()) ?? [];
  const world = buildWorld(spec, { credentialNames: names, seedFiles: options.setup.seedFiles });
  const redactor = redactorFor(subject.credentials);
  const { steps, tools, relistings } = await withLab(spec, world, (lab) =>
    exerciseServer({ lab, spec, world, snapshot, redactor, credentialNames: names, options }),
  );
  options.signal?.throwIfAborted();
  const { source } = subject.settings;
  const runFlags = source.type === 'oci' ? source.runFlags : [];
  const args = [...runFlags, ...('args' in source ? source.args : []), ...Object.values(credentials.inline)];
  return redactor.json({
    allowedFolders: world.allowedFolders,
    // An image may start in the root, which gives it no folder.
    workingFolder: spec.cwd === '/' ? INSIDE.work : spec.cwd,
    configuredHosts: configuredHosts({ env: credentials.env, args }, steps),
    steps: fitRecord([...installSteps, ...steps]),
    tools,
    relistings,
  });
}
