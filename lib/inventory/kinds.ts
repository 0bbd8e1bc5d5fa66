import { z } from 'zod';
import type { Source } from '@/lib/audit/model/launch';

export const SERVER_KINDS = ['hosted', 'package', 'image', 'local', 'catalogue', 'agent'] as const;
export const serverKindSchema = z.enum(SERVER_KINDS);
export type ServerKind = z.infer<typeof serverKindSchema>;

export const KIND_LABELS: Record<ServerKind, string> = {
  hosted: 'Hosted',
  package: 'Package',
  image: 'Image',
  local: 'Local command',
  catalogue: 'Saved catalogue',
  agent: 'A2A agent',
};

export const KIND_OF_SOURCE: Record<Source['type'], ServerKind> = {
  remote: 'hosted',
  npm: 'package',
  pypi: 'package',
  git: 'package',
  oci: 'image',
  command: 'local',
  folder: 'local',
  catalogue: 'catalogue',
  a2a: 'agent',
};

/** Whether this kind runs elsewhere, and is reached at an address. */
export function isHosted(kind: string): boolean {
  return kind === 'hosted' || kind === 'agent';
}

/** Whether audits start this kind in the sandbox, where its tools can be called. */
export function runsLocally(kind: string): boolean {
  return kind === 'package' || kind === 'local' || kind === 'image';
}
