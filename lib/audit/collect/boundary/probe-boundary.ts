import type { Boundary } from '@/lib/audit/model/boundary';
import { isObserved, type Unobserved } from '@/lib/audit/model/unobserved';
import { networkOf } from '@/lib/platform/http/guarded-route';
import { OutboundError } from '@/lib/platform/http/outbound-error';
import type { Prober } from '../access-context';
import { holdsSecret, isCredentialHeader, strangerAt } from './callers';
import { runProbes } from './run-probes';
import { probeTls } from './tls';
import { clientOptions, openWire, ProbesStopped } from './wire';

function unprobed(why: Unobserved): Omit<Boundary, 'network' | 'revision' | 'tls'> {
  return {
    ...{ anonymous: why, forged: why, queryToken: why, foreignOrigin: why, foreignHost: why, sessionIds: why },
    ...{ sessionAlone: why, resourceMetadata: why, authorizationServer: why, redirect: why, scopes: why },
  };
}

export const probeBoundary: Prober<'boundary'> = async (context) => {
  const { subject, collection, options } = context;
  const { snapshot, failure } = collection;
  const { source } = subject.settings;
  if (source.type !== 'remote') return { notApplicable: 'It is not a hosted MCP server.' };
  if (snapshot?.listing.origin === 'saved') return { notApplicable: 'It is known only by a saved catalogue.' };
  const stranger = strangerAt(source.url);
  if (failure && (!stranger || ['address-refused', 'timeout'].includes(failure.code))) {
    return { skipped: failure.message };
  }
  if (!stranger) return { notApplicable: 'Its address cannot be written without its secret.' };

  const network = await networkOf(stranger.url);
  const tls = await probeTls(stranger.url, network, clientOptions(options), options.signal);
  const hasCredential = holdsSecret(source.url) || Object.keys(subject.credentials.headers).some(isCredentialHeader);
  const revision = snapshot?.listing.protocolVersion ?? null;
  const seen = { network, revision, tls: isObserved(tls) ? { ...tls, carriesCredential: hasCredential } : tls };
  let why = failure?.message ?? 'It was not listed.';
  if (snapshot || failure?.code === 'needs-credentials') {
    const wire = openWire(options, network !== 'loopback');
    try {
      const target = { source, stranger, network, hasCredential };
      for await (const outcome of runProbes(wire, target, context)) Object.assign(seen, outcome);
    } catch (error) {
      if (!(error instanceof ProbesStopped || error instanceof OutboundError)) throw error;
      why = error.message;
    } finally {
      await wire.close();
    }
  }
  return { ...unprobed({ skipped: why }), ...seen };
};
