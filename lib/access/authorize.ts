import { AppError } from '@/lib/platform/errors';
import { refusal, type Actor, type Permission } from './permissions';

export function authorize(actor: Actor, permission: Permission, server?: { ownerId: string | null }): void {
  const reason = refusal(actor, permission, server);
  if (reason) throw new AppError('forbidden', reason);
}
