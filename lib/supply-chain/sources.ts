import { advisoryDirIn } from '@/lib/audit/collect/dependencies/advisory-dir';
import { config, configuredSources } from '@/lib/platform/config';
import { OUTSIDE_SOURCES, type SourceSettings } from '@/lib/platform/outside-sources';
import type { InstallationSettings } from '@/lib/settings/schemas';

/** A source is off when either the environment or an admin says so. */
export function sourcesInUse({ sourcesOff }: Pick<InstallationSettings, 'sourcesOff'>): SourceSettings {
  const configured = configuredSources();
  const off = OUTSIDE_SOURCES.filter((source) => configured.off.includes(source) || sourcesOff.includes(source));
  return { ...configured, off };
}

export function advisoryDir(): string {
  return advisoryDirIn(config().dataDir);
}
