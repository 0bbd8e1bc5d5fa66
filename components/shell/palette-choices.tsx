'use client';

import { keepPreviousData } from '@tanstack/react-query';
import {
  ArrowRight,
  BookOpen,
  Bot,
  CircleUser,
  Fingerprint,
  GitPullRequestArrow,
  Keyboard,
  Package,
  RefreshCw,
  Route,
  Search,
  Server,
  ShieldAlert,
  SunMoon,
  Wrench,
  type LucideIcon,
} from 'lucide-react';
import { useTheme } from 'next-themes';
import { usePathname, useRouter, useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { useAction, useApi } from '@/components/api/hooks';
import { useMe } from '@/components/api/me';
import { toastError } from '@/components/api/toast-error';
import { TABS } from '@/components/servers/server-context';
import { SeverityBadge } from '@/components/status/severity-badge';
import { StageBadge } from '@/components/status/stage-badge';
import { useDebounced } from '@/components/ui/use-debounced';
import { mayLeave } from '@/components/ui/use-unsaved-guard';
import { can } from '@/lib/access/permissions';
import { FINDING_STATUSES } from '@/lib/findings/lifecycle';
import { isAudited } from '@/lib/inventory/stages';
import { MATCH_KINDS, type Match, type MatchKind } from '@/lib/search/schemas';
import { destinationsFor } from './destinations';
import { matchingCommands } from './matching-commands';

const MATCHES = 5;
const DEBOUNCE_MS = 120;

export interface Choice {
  /** Stays the same while other choices come and go. */
  key: string;
  icon: LucideIcon;
  title: string;
  keywords?: string;
  detail?: string;
  badge?: ReactNode;
  run: () => void;
}
export type ChoiceGroup = [heading: string, choices: Choice[]];

/** `list` is a page that shows every match. */
const KINDS: Record<MatchKind, { heading: string; icon: LucideIcon; list?: string }> = {
  trace: { heading: 'Call log', icon: Route },
  snapshot: { heading: 'Snapshots', icon: Fingerprint },
  server: { heading: 'Servers', icon: Server, list: '/servers?' },
  request: { heading: 'Requests', icon: GitPullRequestArrow },
  tool: { heading: 'Tools', icon: Wrench },
  finding: {
    heading: 'Findings',
    icon: ShieldAlert,
    list: `/findings?status=${FINDING_STATUSES.join()}&revision=any&`,
  },
  rule: { heading: 'Rules', icon: BookOpen, list: '/rules?' },
  package: { heading: 'Packages', icon: Package },
  person: { heading: 'People', icon: CircleUser },
  workload: { heading: 'Workloads', icon: Bot, list: '/workloads?' },
};

function useLink(): (path: string, title: string, icon: LucideIcon) => Choice {
  const router = useRouter();
  return (path, title, icon) => ({ key: `${path} ${title}`, title, icon, run: () => mayLeave() && router.push(path) });
}

/** The tabs and actions of the server whose page is open. */
function useServerChoices(): Choice[] {
  const me = useMe();
  const link = useLink();
  const id = /^\/servers\/(?!new$)([\w-]+)/.exec(usePathname())?.[1];
  const revision = useSearchParams().get('revision') === 'candidate' ? '?revision=candidate' : '';
  const server = useApi('GET /servers/{id}', { id: id ?? '' }, { enabled: id !== undefined }).data;
  const audit = useAction('POST /servers/{id}/runs');
  if (!server) return [];
  const tabs = Object.entries(TABS).map(([tab, label]) =>
    link(`/servers/${server.id}${tab && `/${tab}`}${revision}`, label, ArrowRight),
  );
  if (!isAudited(server.stage) || !can(me, 'audits:run', { ownerId: server.owner?.id ?? null })) return tabs;
  const run = (): void =>
    void audit.mutateAsync({ id: server.id }).then(() => toast.success('Audit queued'), toastError);
  return [...tabs, { key: 'audit', title: 'Audit now', icon: RefreshCw, run }];
}

/** Pages and actions, which need no request. */
export function useCommands(q: string, onShortcuts: () => void): ChoiceGroup[] {
  const link = useLink();
  const { resolvedTheme, setTheme } = useTheme();
  const other = resolvedTheme === 'dark' ? 'light' : 'dark';
  const groups: ChoiceGroup[] = [
    ['This server', useServerChoices()],
    [
      'Pages',
      destinationsFor(useMe()).map(({ href, label, icon, keywords }) => ({ ...link(href, label, icon), keywords })),
    ],
    [
      'Actions',
      [
        { key: 'shortcuts', title: 'Show keyboard shortcuts', icon: Keyboard, run: onShortcuts },
        { key: 'theme', title: `Switch to the ${other} theme`, icon: SunMoon, run: () => setTheme(other) },
      ],
    ],
  ];
  return groups.map(([heading, choices]) => [heading, matchingCommands(choices, q)]);
}

function badgeOf({ stage, severity }: Match): ReactNode {
  return stage ? <StageBadge stage={stage} /> : severity && <SeverityBadge severity={severity} />;
}

export function useMatches(typed: string): { groups: ChoiceGroup[]; searching: boolean; problem?: string } {
  const link = useLink();
  const q = useDebounced(typed, DEBOUNCE_MS);
  const query = useApi(
    'GET /search',
    { query: { q, limit: MATCHES } },
    { enabled: q !== '', placeholderData: keepPreviousData, retry: false },
  );
  if (!typed) return { groups: [], searching: false };

  const groups = MATCH_KINDS.map((kind): ChoiceGroup => {
    const { heading, icon, list } = KINDS[kind];
    const choices: Choice[] = (query.data?.items ?? [])
      .filter((match) => match.kind === kind)
      .map((match) => ({ ...link(match.path, match.title, icon), detail: match.detail, badge: badgeOf(match) }));
    if (list && choices.length === MATCHES) {
      choices.push(link(list + new URLSearchParams({ q }), `All ${heading.toLowerCase()} that match`, Search));
    }
    return [heading, choices];
  });
  return {
    groups,
    searching: q !== typed || query.isPlaceholderData || query.isPending,
    problem: query.error?.message,
  };
}
