import type { CallEvent } from '@/lib/calls/event';

export type CredentialEvent = Pick<CallEvent, 'kind' | 'serverId' | 'outcome' | 'credential'> & Partial<CallEvent>;

export const scopeText = (scopes: string[]): string | null => scopes.join(' ').slice(0, 500) || null;
