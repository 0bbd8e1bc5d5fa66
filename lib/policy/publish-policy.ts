import type { z } from 'zod';
import { authorize } from '@/lib/access/authorize';
import type { Actor } from '@/lib/access/permissions';
import { now } from '@/lib/platform/clock';
import { AppError } from '@/lib/platform/errors';
import { takeTurn } from '@/lib/platform/lock';
import { auditFleetUnder } from '@/lib/runs/audit-fleet';
import { fieldChanges } from '@/lib/trail/field-changes';
import { doWork } from '@/lib/trail/work';
import { checkRuleChanges } from './check-rule-changes';
import { currentPolicy } from './current-policy';
import type { policyInputSchema, PolicyVersion } from './schemas';

export async function publishPolicy(actor: Actor, input: z.output<typeof policyInputSchema>): Promise<PolicyVersion> {
  authorize(actor, 'policy:edit');
  return doWork(actor, async ({ tx, record, afterCommit }) => {
    await takeTurn(tx, 'policy');
    const current = await currentPolicy(tx);
    if (current.version !== input.basedOn) {
      const message = `${current.authorName} has published version ${current.version} meanwhile. Apply your edits to that.`;
      throw new AppError('conflict', message);
    }
    const changes = fieldChanges(current.policy, input.policy);
    if (changes.length === 0) throw new AppError('invalid', 'Nothing has changed, so there is nothing to publish.');
    checkRuleChanges(current.policy, input.policy);

    const version = current.version + 1;
    await tx.policyVersion.create({
      data: { version, body: input.policy, note: input.note, authorName: actor.name, createdAt: now() },
    });
    record('policy.changed', null, { version, reason: input.note, changes });
    if (changes.some(({ field }) => /^(patterns|severities|requireOutside)\b/.test(field)))
      afterCommit(() => auditFleetUnder(version));
    return currentPolicy(tx);
  });
}
