import { CARD_PATHS } from '@/lib/audit/card/read-card';
import type { Source } from '@/lib/audit/model/launch';
import { refuse, type Draft, type Pair } from '../draft';
import { hasClientReference } from '../secrets/stand-ins';
import { splitOnce } from '../values';
import { flagSet, readFlags, valuesOf, wordsOf } from './flags';

type Transport = Extract<Source, { type: 'remote' }>['transport'];

const WEBSOCKET = 'WebSocket is not a standard MCP transport, so it cannot be audited. Give the server’s HTTP address.';

/** One transport for every client's spelling of it. */
export function transportOf(spelling: string | null | undefined): Transport {
  const word = (spelling ?? '').toLowerCase().replace(/[^a-z]/g, '');
  if (/^(?:wss?|websockets?)$/.test(word)) refuse(WEBSOCKET);
  if (/^(?:streamable|streamablehttp|httpstream|https?|httponly)$/.test(word)) return 'streamable-http';
  return /^sse(?:only)?$/.test(word) ? 'sse' : 'auto';
}

export function checkedUrl(written: string): string {
  const url = written.trim();
  if (/^wss?:/i.test(url)) refuse(WEBSOCKET);
  if (/^(?:(?:https?\+)?unix|n?pipe):/i.test(url)) {
    refuse(
      'A Unix socket or named pipe can be reached only on its own machine. Give the server’s HTTP address or its launch command.',
    );
  }
  const host = (/^(?:https?:\/\/)?([^/?#]*)/i.exec(url)?.[1] ?? '').split('@').at(-1) ?? '';
  if (hasClientReference(host) || /[{<]/.test(host)) {
    refuse('The address depends on a variable, and import expands nothing. Write the host out.');
  }
  if (!/^https?:\/\//i.test(url)) refuse('The address must start with https:// or http://.');
  if (!host || !URL.canParse(url) || /\s/.test(url.replace(/\{\{[^{}]*\}\}|<[^<>]*>/g, ''))) {
    refuse('The address is not a valid URL. Check its host and port, and percent-encode spaces and any password.');
  }
  return url;
}

export function agentSource(written: string): Source {
  return { type: 'a2a', url: checkedUrl(written) };
}

/** An MCP server, unless the address is that of an agent's card. */
export function remoteSource(written: string, transport: Transport): Source {
  const url = checkedUrl(written);
  const { pathname } = new URL(url);
  return CARD_PATHS.some((path) => pathname.endsWith(path)) ? { type: 'a2a', url } : { type: 'remote', url, transport };
}

export function headerPair(line: string): Pair {
  return splitOnce(line, ':');
}

const BRIDGE_FLAGS = flagSet(`--header --transport --host --resource --auth-timeout --ignore-tool
  --static-oauth-client-metadata --static-oauth-client-info`);

/** The server behind `mcp-remote`, which only carries stdio to a URL. */
export function readBridge(args: readonly string[]): Draft {
  const flags: Pair[] = [];
  const positional: string[] = [];
  for (let rest = args; rest.length > 0; rest = rest.slice(1)) {
    const read = readFlags(rest, BRIDGE_FLAGS);
    flags.push(...read.flags);
    rest = read.rest;
    positional.push(...rest.slice(0, 1));
  }
  const [url = refuse('mcp-remote is given no address. Add the server’s URL.'), ...others] = positional;
  const headers = valuesOf(flags, '--header').map(headerPair);
  const unfilled = headers.filter(([, value]) => hasClientReference(value ?? '')).map(([name]) => name);
  return {
    source: remoteSource(url, transportOf(valuesOf(flags, '--transport').at(-1))),
    headers,
    leftOut: [...wordsOf(flags.filter(([name]) => name !== '--header')), ...others],
    warnings: unfilled.map(
      (name) => `mcp-remote fills the header ${name} from a variable. Give its value to audit with it.`,
    ),
  };
}
