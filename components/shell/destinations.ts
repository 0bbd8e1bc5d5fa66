import {
  Activity,
  Archive,
  BellRing,
  BookOpen,
  Bot,
  Braces,
  CircleUser,
  FileText,
  FlaskConical,
  Gauge,
  GitPullRequestArrow,
  Hand,
  History,
  Inbox,
  Library,
  Package,
  Plus,
  Scale,
  Server,
  Settings,
  ShieldAlert,
  ShieldOff,
  Users,
  type LucideIcon,
} from 'lucide-react';
import { can, type Actor, type Permission } from '@/lib/access/permissions';

export interface Destination {
  href: string;
  label: string;
  icon: LucideIcon;
  permission: Permission;
  /** What people come to do there, by which the palette also finds it. */
  keywords?: string;
  /** Its heading in the sidebar. Without one, only the palette lists it. */
  group?: (typeof GROUPS)[number];
}

export const GROUPS = ['Overview', 'Fleet', 'Gateway', 'Governance', 'Administration'] as const;

const DESTINATIONS: Destination[] = [
  // Nothing ever awaits a person who cannot answer it.
  { href: '/', label: 'Inbox', icon: Inbox, permission: 'findings:answer', group: 'Overview' },
  {
    href: '/posture',
    label: 'Posture',
    keywords: 'dashboard coverage mttr',
    icon: Gauge,
    permission: 'fleet:read',
    group: 'Overview',
  },
  {
    href: '/servers',
    label: 'Servers',
    keywords: 'inventory export csv',
    icon: Server,
    permission: 'fleet:read',
    group: 'Fleet',
  },
  { href: '/requests', label: 'Requests', icon: GitPullRequestArrow, permission: 'fleet:read', group: 'Fleet' },
  {
    href: '/findings',
    label: 'Findings',
    keywords: 'triage export csv',
    icon: ShieldAlert,
    permission: 'fleet:read',
    group: 'Fleet',
  },
  {
    href: '/exceptions',
    label: 'Exceptions',
    keywords: 'accepted risks',
    icon: ShieldOff,
    permission: 'fleet:read',
    group: 'Fleet',
  },
  { href: '/packages', label: 'Packages', icon: Package, permission: 'fleet:read', group: 'Fleet' },
  { href: '/calls', label: 'Call log', icon: Activity, permission: 'calls:read', group: 'Gateway' },
  { href: '/held-calls', label: 'Held calls', icon: Hand, permission: 'held-calls:read', group: 'Gateway' },
  { href: '/tasks', label: 'Synthetic tasks', icon: FlaskConical, permission: 'tasks:read', group: 'Gateway' },
  { href: '/trail', label: 'Trail', icon: History, permission: 'trail:read', group: 'Governance' },
  { href: '/rules', label: 'Rules', icon: BookOpen, permission: 'fleet:read', group: 'Governance' },
  { href: '/policy', label: 'Policy', icon: Scale, permission: 'fleet:read', group: 'Governance' },
  {
    href: '/people',
    label: 'People',
    keywords: 'invite users roles sso',
    icon: Users,
    permission: 'people:manage',
    group: 'Administration',
  },
  { href: '/workloads', label: 'Workloads', icon: Bot, permission: 'callers:manage', group: 'Administration' },
  { href: '/registries', label: 'Registries', icon: Library, permission: 'settings:manage', group: 'Administration' },
  {
    href: '/alerts',
    label: 'Alerts',
    keywords: 'notifications email webhook',
    icon: BellRing,
    permission: 'settings:manage',
    group: 'Administration',
  },
  {
    href: '/records',
    label: 'Records',
    keywords: 'retention public signing key',
    icon: Archive,
    permission: 'settings:manage',
    group: 'Administration',
  },
  {
    href: '/settings',
    label: 'Settings',
    keywords: 'team of one',
    icon: Settings,
    permission: 'settings:manage',
    group: 'Administration',
  },
  {
    href: '/servers/new',
    label: 'Add servers',
    keywords: 'new import spreadsheet csv',
    icon: Plus,
    permission: 'servers:add',
  },
  { href: '/posture/report', label: 'Posture report', keywords: 'print pdf', icon: FileText, permission: 'fleet:read' },
  { href: '/account', label: 'Account', keywords: 'password tokens', icon: CircleUser, permission: 'account:manage' },
  { href: '/api-reference', label: 'API reference', icon: Braces, permission: 'fleet:read' },
];

export function destinationsFor(actor: Actor): Destination[] {
  return DESTINATIONS.filter(({ permission }) => can(actor, permission));
}
