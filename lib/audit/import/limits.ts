import { AppError } from '@/lib/platform/errors';

export const IMPORT_LIMITS = {
  bytes: 10 * 1024 * 1024,
  nesting: 500,
  values: 1_000_000,
  yamlTokens: 200_000,
  yamlAliases: 100,
  servers: 1000,
  catalogueEntries: 20_000,
  /** Characters in one server's launch settings. */
  launchLength: 65_536,
} as const;

export function pastLimit(limit: keyof typeof IMPORT_LIMITS, bound: number = IMPORT_LIMITS[limit]): AppError {
  const most = bound.toLocaleString('en');
  const messages = {
    bytes: `The input is larger than ${IMPORT_LIMITS.bytes / 1024 ** 2} MB. Keep only the part that lists servers or tools.`,
    nesting: `The input is nested more than ${most} levels deep. Remove the part that is.`,
    values: `The input holds more than ${most} values. Keep only the part that lists servers or tools.`,
    yamlTokens: `The YAML has more than ${most} tokens. Split it, or save it as JSON.`,
    yamlAliases: `The YAML expands to more than ${most} aliases. Write the values out.`,
    servers: `The input lists more than ${most} servers. Split it into several files.`,
    catalogueEntries: `The catalogue lists more than ${most} entries. Split it into several files.`,
    launchLength: `The launch settings are longer than ${most} characters. Shorten them.`,
  };
  return new AppError('too-large', messages[limit]);
}
