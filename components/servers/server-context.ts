import { createContext, use } from 'react';
import { AUDIT_POLL_MS, IDLE_POLL_MS } from '@/components/api/polling';
import type { Permission } from '@/lib/access/permissions';
import type { RevisionChoice } from '@/lib/inventory/revision-choice';
import type { RevisionView, ServerView } from '@/lib/inventory/schemas';

export const TABS = {
  '': 'Overview',
  review: 'Review',
  tools: 'Tools',
  'supply-chain': 'Supply chain',
  behaviour: 'Behaviour',
  access: 'Access',
  gateway: 'Gateway',
  findings: 'Findings',
  worksheet: 'Worksheet',
  evidence: 'Evidence',
  audits: 'Audits',
  settings: 'Settings',
  history: 'History',
} as const;
export type Tab = keyof typeof TABS;

export interface ServerScope {
  server: ServerView;
  /** Which revision the page is about. */
  choice: RevisionChoice;
  revision: RevisionView;
  choose: (choice: RevisionChoice) => void;
  /** A link to a tab that stays on the chosen revision, unless the query names another. */
  hrefOf: (tab: Tab, query?: Record<string, string>) => string;
  /** Why the signed-in person may not do this to this server. */
  whyNot: (permission: Permission) => string | null;
}

export const ServerContext = createContext<ServerScope | null>(null);

export function useServer(): ServerScope {
  const scope = use(ServerContext);
  if (!scope) throw new Error('useServer needs the server frame around it.');
  return scope;
}

export function pollInterval(server: ServerView | undefined): number {
  return server?.live.activeRun || server?.candidate?.activeRun ? AUDIT_POLL_MS : IDLE_POLL_MS;
}
