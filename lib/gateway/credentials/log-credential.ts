import type { CallEvent } from '@/lib/calls/event';
import { log } from '@/lib/platform/log';

export type CredentialEvent = Pick<CallEvent, 'kind' | 'serverId' | 'outcome' | 'credential'> & Partial<CallEvent>;

export const scopeText = (scopes: string[]): string | null => scopes.join(' ').slice(0, 500) || null;

export async function logCredentialEvent(event: CredentialEvent): Promise<void> {
  log.info(event, 'A gateway credential changed');
}
