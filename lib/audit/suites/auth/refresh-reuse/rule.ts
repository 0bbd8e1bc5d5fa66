import { explanationOf } from '@/lib/audit/model/matrix';
import { finding } from '../../finding';
import { inspectionRule } from '../../inspection-rule';

export const refreshReuse = inspectionRule('matrix', {
  id: 'auth.refresh-reuse',
  suite: 'auth',
  version: 1,
  severity: 'medium',
  hazard: null,
  cwe: ['CWE-294'],
  owasp: ['MCP01:2025'],
  doc: {
    title: 'A used refresh token works again',
    why: 'A public client has no secret, so its refresh token alone gives lasting access, and MCP requires that it rotates. With the opt-in, Gatehouse replays one that is two rotations old, since a provider may forgive the latest. Clients with a secret are not tested.',
    example: 'The provider hands back the same refresh token every time.',
    remedy: 'Issue a new refresh token at each use, and refuse the ones before it.',
  },
  check({ refreshReuse: reuse }) {
    if (reuse.actual === 'refused') return [];
    if (reuse.actual === 'inconclusive') return { skipped: `Inconclusive. ${reuse.detail}` };
    if (reuse.actual === 'not-tested') return { findings: [], gap: explanationOf(reuse), awaitsSetup: true };
    const message = reuse.rotates
      ? 'A public client’s refresh token still worked after it had been replaced twice.'
      : 'A public client’s refresh token is never replaced, and works again and again.';
    return [finding('refresh-token', 'medium', message, { identity: reuse.identity ?? '' })];
  },
});
