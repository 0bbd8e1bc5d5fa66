import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { AuditSubject } from '@/lib/audit/model/snapshot';
import { prepareLocal } from './local/prepare-local';
import { preparePackage } from './npm/prepare-package';
import type { PreparedServer } from './prepared-server';

/** Null for a source whose code Gatehouse cannot get at. */
export async function prepareServer(subject: AuditSubject, options: CollectOptions): Promise<PreparedServer | null> {
  const { source } = subject.settings;
  if (source.type === 'npm') return preparePackage(source, subject, options);
  return source.type === 'command' || source.type === 'folder' ? prepareLocal(source, subject, options) : null;
}
