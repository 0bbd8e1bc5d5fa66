import { parseInput } from '@/lib/audit/import/parse-input';
import type { ImportedServer } from '@/lib/audit/import/result';
import { SECRET_PLACEHOLDER, targetOf, type Settings } from '@/lib/audit/model/launch';
import { fieldError } from '@/lib/platform/errors';
import { storable } from '@/lib/platform/fields';
import { literalAddressRefusal } from '@/lib/platform/http/address';
import { KIND_OF_SOURCE } from './kinds';

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const VARIABLE_NAME = /^[^\s=\p{C}]+$/u;

/** Why the portal will not take these settings, or null. */
export function settingsRefusal(settings: Settings, allowedRanges: readonly string[]): string | null {
  const header = settings.headerNames.find((name) => !HEADER_NAME.test(name));
  if (header) return 'A header’s name holds a space, colon or other sign. Give the name alone, like Authorization.';
  const variable = settings.envNames.find((name) => !VARIABLE_NAME.test(name));
  if (variable) return 'A variable’s name holds a space or "=". Give the name alone, like API_KEY.';
  if (!('url' in settings.source)) return null;

  const url = settings.source.url.replace(SECRET_PLACEHOLDER, 'x');
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) return 'The address must be a full http or https URL.';
  return literalAddressRefusal(url, allowedRanges);
}

export function requireHeaderValue(value: string, field: string): void {
  if (!/[^\t\x20-\x7e\x80-\xff]/.test(value.trim())) return;
  const message = 'A header’s value cannot hold a line break or a character outside Latin-1. Copy it again.';
  throw fieldError(field, message);
}

export function parseOneServer(input: string): ImportedServer {
  const { servers, problems } = parseInput(input);
  const [server] = servers;
  if (server && servers.length === 1) return server;
  const message = server
    ? `This holds ${servers.length} servers, and one is needed here. Import them instead.`
    : problems.map((problem) => `${problem.entry}: ${problem.message}`).join(' ');
  throw fieldError('input', message);
}

/** The columns of a revision that follow from its settings. */
export function settingsColumns(settings: Settings): { kind: string; target: string; settings: string } {
  return {
    kind: KIND_OF_SOURCE[settings.source.type],
    target: storable(targetOf(settings.source)),
    settings: JSON.stringify(settings),
  };
}
