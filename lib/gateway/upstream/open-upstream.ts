import { localUpstream } from './local';
import { remoteUpstream } from './remote';
import type { Upstream } from './upstream';

export const openUpstream: Upstream = (request) =>
  request.route.snapshot.settings.source.type === 'remote' ? remoteUpstream(request) : localUpstream(request);
