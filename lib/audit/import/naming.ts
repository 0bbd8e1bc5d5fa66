import { stripVTControlCharacters } from 'node:util';
import { SECRET_PLACEHOLDER, type Source } from '@/lib/audit/model/launch';
import { isRuntime, programOf } from './launch/programs';
import { findInText, findTokens } from './secrets/find';
import { isDistinctive } from './secrets/repeats';

export const NAME_LENGTH = 100;
const GENERIC = /^(?:mcp|server|mcp[-_]server|api|www|app|cli|index|main|__main__|src|dist|build|bin|lib|run|\.*)$/i;

export function lastSegment(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? '';
}

export function withoutExtension(filename: string): string {
  return lastSegment(filename).replace(/(?<=.)\.[A-Za-z][A-Za-z0-9]{0,7}$/, '');
}

/** The last part, unless it says nothing by itself: `@acme/mcp` is acme-mcp, and `crm/dist/index` is crm. */
export function nameFromParts(parts: readonly string[], joined: boolean): string {
  const last = parts.at(-1) ?? '';
  const telling = parts.findLast((part) => !GENERIC.test(part)) ?? last;
  return joined && telling !== last ? `${telling}-${last}` : telling;
}

function nameFromUrl(url: string): string {
  const address = url.replace(SECRET_PLACEHOLDER, 'secret');
  if (!URL.canParse(address)) return 'server';
  const { hostname, host, pathname } = new URL(address);
  const site = /^[\d.]+$|^\[|^localhost$/.test(hostname)
    ? host
    : hostname.replace(/^(?:(?:mcp|api|www)\.)+(?=.+\.)/, '');
  const steps = pathname.split('/').filter((step) => /^[a-z][a-z_-]+$/i.test(step));
  const topic = steps.findLast((step) => !GENERIC.test(step) && !/^(?:sse|http|stream|messages?|secret)$/i.test(step));
  return topic ? `${site}/${topic}` : site;
}

function nameFromCommand(command: string, args: readonly string[]): string {
  if (!isRuntime(command)) return nameFromParts([...command.split(/[\\/]/).slice(0, -1), programOf(command)], false);
  const module = args.includes('-m') ? args[args.indexOf('-m') + 1] : undefined;
  if (module) return nameFromParts(module.split('.'), false);
  const words = args.filter((word) => /^[^\s{=-][^{=]*$/.test(word) && !GENERIC.test(word));
  const script = words.find((word) => /\.(?:[cm]?[jt]s|py|jar|sh|rb|dll)$/.test(word));
  const parts = (script ?? words.find((word) => /[\\/]/.test(word) && !/\s/.test(word)) ?? '').split(/[\\/]/);
  return nameFromParts([...parts.slice(0, -1), withoutExtension(parts.at(-1) ?? '')], false) || programOf(command);
}

/** A name for a server that was given none. The source must already be without secrets. */
export function nameFromSource(source: Source): string {
  switch (source.type) {
    case 'remote':
      return nameFromUrl(source.url);
    case 'a2a':
      return `${nameFromUrl(source.url)} (agent)`;
    case 'npm':
    case 'pypi':
      return nameFromParts(source.name.replace(/^@/, '').split('/'), true);
    case 'oci':
      return nameFromParts(source.image.replace(/(?::[\w.-]+)?(?:@.*)?$/, '').split('/'), true);
    case 'command':
      return nameFromCommand(source.command, source.args);
    case 'git':
      return nameFromParts(
        [
          ...source.url
            .replace(/\.git\/?$/, '')
            .split('/')
            .slice(3),
          ...(source.directory?.split('/') ?? []),
        ].filter(Boolean),
        true,
      );
    case 'folder':
      return lastSegment(source.path);
    case 'catalogue':
      return 'catalogue';
  }
}

/** A name or description on one line, storable, and without any secret. */
export function cleanLabel(label: string, maxLength: number, secrets: readonly string[] = []): string {
  let text = stripVTControlCharacters(label.slice(0, maxLength + 4096));
  for (const secret of secrets.filter(isDistinctive)) text = text.replaceAll(secret, '…');
  for (const { start, end } of (/:\/\/|=/.test(text) ? findInText(text) : findTokens(text)).reverse()) {
    text = `${text.slice(0, start)}…${text.slice(end)}`;
  }
  const oneLine = text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return oneLine.slice(0, maxLength).toWellFormed();
}

/** Adds the name to `taken`, with its qualifier or a number if it is there already in any letter case. */
export function claimName(name: string, qualifier: string | undefined, taken: Set<string>): string {
  const suffixed = (suffix: string) => `${name.slice(0, NAME_LENGTH - suffix.length - 3).toWellFormed()} (${suffix})`;
  let unique = qualifier && taken.has(name.toLowerCase()) ? suffixed(cleanLabel(qualifier, 40)) : name;
  for (let count = 2; taken.has(unique.toLowerCase()); count++) unique = suffixed(String(count));
  taken.add(unique.toLowerCase());
  return unique;
}
