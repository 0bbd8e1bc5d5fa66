import type { Role } from '@/lib/access/permissions';

/** Public, which is why the demo listens only on loopback. */
export const DEMO_PASSWORD = 'gatehouse-demo';

/** In the order in which they are offered. */
export const DEMO_ACCOUNTS: { role: Role; name: string; email: string; tries: string }[] = [
  {
    ...{ role: 'reviewer', name: 'Demo reviewer', email: 'reviewer@example.test' },
    tries: 'Approve a pilot, re-approve a new version and read a poisoned tool.',
  },
  {
    ...{ role: 'owner', name: 'Demo owner', email: 'owner@example.test' },
    tries: 'Acknowledge findings on your servers and follow their calls.',
  },
  {
    ...{ role: 'viewer', name: 'Demo viewer', email: 'viewer@example.test' },
    tries: 'Read a month of posture as a manager would, and drill into a number.',
  },
  {
    ...{ role: 'admin', name: 'Demo admin', email: 'admin@example.test' },
    tries: 'Change the policy, invite people and verify the trail.',
  },
];
