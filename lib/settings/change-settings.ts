import path from 'node:path';
import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { fieldError } from '@/lib/platform/errors';
import { isCidr } from '@/lib/platform/http/address';
import { takeTurn } from '@/lib/platform/lock';
import { fieldChanges } from '@/lib/trail/field-changes';
import { doWork } from '@/lib/trail/work';
import { readSettings } from './read-settings';
import type { InstallationSettings } from './schemas';
import { writeValue } from './stored-values';

export async function changeSettings(
  actor: Actor,
  input: Partial<InstallationSettings>,
): Promise<InstallationSettings> {
  authorize(actor, 'settings:manage');
  for (const range of input.allowedRanges ?? []) {
    if (!isCidr(range))
      throw fieldError('allowedRanges', `"${range}" is not a CIDR range. Write it like 10.20.0.0/16.`);
  }
  for (const root of input.allowedRoots ?? []) {
    if (!path.isAbsolute(root))
      throw fieldError('allowedRoots', `"${root}" is not a full path. Write it like /srv/mcp.`);
  }

  return doWork(actor, async ({ tx, record }) => {
    await takeTurn(tx, 'settings');
    const before = await readSettings(tx);
    const value = { ...before, ...input };
    // Waiving the second pair of eyes is a change of policy, which no token may make.
    if (value.teamOfOne !== before.teamOfOne) authorize(actor, 'policy:edit');

    const changes = fieldChanges(before, value);
    if (changes.length > 0) {
      await writeValue(tx, 'installation', value);
      record('settings.changed', null, { changes });
    }
    return value;
  });
}
