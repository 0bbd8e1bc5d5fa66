import { InMemoryTransport } from '@modelcontextprotocol/server';
import { decoyServer } from '@/lib/audit/synthetic/decoy/decoy-server';
import { localUpstream } from './local';
import { remoteUpstream } from './remote';
import type { Upstream } from './upstream';

export const openUpstream: Upstream = async (request) => {
  const { snapshot, decoy } = request.route;
  const { type } = snapshot.settings.source;
  if (type === 'remote') return remoteUpstream(request);
  if (type !== 'catalogue' || !decoy) return localUpstream(request);
  // In memory, so that a decoy needs no port and no exception from the address guard.
  const [near, far] = InMemoryTransport.createLinkedPair();
  await decoyServer(decoy).connect(far);
  return near;
};
