import path from 'node:path';
import { z } from 'zod';
import { httpLaunchSchema, type LocalAccess } from '@/lib/audit/model/local-access';
import { UNLISTED } from '@/lib/audit/model/unobserved';
import { DAY } from '@/lib/platform/clock';
import packageJson from '@/package.json';
import type { AccessContext, Prober } from '../access-context';
import { jsonCache } from '../json-cache';
import { prepareServer } from '../prepare-server';
import { fakeCredentials } from '../runtime/world/fake-credentials';
import { requireSandbox } from '../sandbox/probe';
import { withStagedMounts } from '../sandbox/staging';
import { redactorFor } from '../secrets/redact';
import { skippedFor } from '../skipped-for';
import { givenCredentials } from './given-credentials';
import { httpSigns } from './http-signs';

/** Raised whenever the same server could leave another record. */
const METHOD_VERSION = 2;
/** Failures of a listing after which the server may still be running, and serving HTTP. */
const STARTED = ['needs-credentials', 'protocol', 'unreachable'];
const NOT_RUN = { notApplicable: 'Gatehouse does not run this server, so it cannot see whether it serves HTTP.' };

async function observeHttp({ subject, collection, options: given }: AccessContext): Promise<LocalAccess['http']> {
  const { snapshot, failure } = collection;
  if (subject.savedCatalogue) return NOT_RUN;
  if (!snapshot && failure && !STARTED.includes(failure.code)) {
    return { skipped: `${UNLISTED} its ports were not tested. Fix that failure first.` };
  }
  const listed = snapshot?.artifact;
  const { credentials } = fakeCredentials(subject.settings, subject.credentials);
  const cache = jsonCache(path.join(given.cacheDir, 'local-http'), z.array(httpLaunchSchema));
  const key = listed && [
    packageJson.version,
    METHOD_VERSION,
    listed.hash,
    listed.lockfile,
    subject.settings,
    credentials,
  ];
  const kept = key && !given.retest && (await cache.read(key, DAY));
  if (kept) return { launches: kept };

  const pin = listed?.lockfile ? { version: listed.version ?? '', lockfile: listed.lockfile } : given.pin;
  const options = { ...given, pin, listingHosts: [] };
  const prepared = await prepareServer({ ...subject, credentials }, options);
  if (prepared === null) return NOT_RUN;
  if (listed && prepared.artifact.hash !== listed.hash) {
    return { skipped: `${listed.name} has changed since it was listed, so it was not run. Audit it again.` };
  }
  const signs = await httpSigns(await prepared.contents?.().catch(() => undefined));
  const isStdio = snapshot?.listing.transport === 'stdio';
  if (isStdio && !signs.mayListen) {
    if (key) await cache.write(key, []);
    return { launches: [] };
  }
  await requireSandbox();
  options.onProgress?.('Looking for an HTTP mode');
  const { tryLaunches } = await import('./try-launches');
  const spec = await prepared.install();
  const { launches, state } = await withStagedMounts(spec, (staged) => tryLaunches(staged, signs, options));
  if (['exited', 'silent'].includes(state) && launches.every(({ listeners }) => listeners.length === 0)) {
    const reason = 'It does not start with made-up credentials and no network, so its ports were not tested.';
    return isStdio ? { notApplicable: reason } : { skipped: reason };
  }
  if (key) await cache.write(key, launches);
  return { launches };
}

export const probeLocalAccess: Prober<'localAccess'> = async (context) => {
  const { settings, credentials } = context.subject;
  if (!('args' in settings.source)) {
    return { notApplicable: 'It is not started on a user’s machine.' };
  }
  const { signal } = context.options;
  const http = await observeHttp(context).catch((error) => skippedFor(error, redactorFor(credentials), signal));
  return { http, credentials: givenCredentials(settings, credentials) };
};
