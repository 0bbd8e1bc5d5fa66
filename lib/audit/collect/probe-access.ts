import type { Access, AccessPart } from '@/lib/audit/model/access';
import type { AccessContext, Prober } from './access-context';
import { redactorFor } from './secrets/redact';
import { skippedFor } from './skipped-for';

const PROBERS: { [Part in AccessPart]: () => Promise<Prober<Part>> } = {
  boundary: async () => (await import('./boundary/probe-boundary')).probeBoundary,
  matrix: async () => (await import('./matrix/run-matrix')).runMatrix,
  localAccess: async () => (await import('./local-access/probe-local-access')).probeLocalAccess,
  agent: async () => (await import('./a2a/probe-agent')).probeAgent,
};

export const EVERY_ACCESS_PART = Object.keys(PROBERS) as AccessPart[];

/** Tests who a server lets in. One part after another, so that a live server never sees a burst. */
export async function probeAccess(context: AccessContext, parts: readonly AccessPart[]): Promise<Access> {
  const redactor = redactorFor(context.subject.credentials);
  const observed: [AccessPart, unknown][] = [];
  for (const part of parts) {
    try {
      observed.push([part, redactor.json(await (await PROBERS[part]())(context))]);
    } catch (error) {
      observed.push([part, skippedFor(error, redactor, context.options.signal)]);
    }
  }
  return Object.fromEntries(observed);
}
