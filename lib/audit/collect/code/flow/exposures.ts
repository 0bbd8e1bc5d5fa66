import type { Position } from '../syntax/tree';
import { findMember } from './members';
import type { Call, Run } from './run';
import type { Module } from './scope';
import { itemsOf, optionsOf, stringOf, type Value } from './values';

const ALLOW_ORIGIN = 'access-control-allow-origin';
const LISTENS = /^(listen|run|serve|bind|FastMCP|Config|run_app|TCPSite|\w*HTTPServer|run_\w*async)$/;
const NODE_SERVERS = /^(express\(\)|koa\(\)|https?2?\.create\w*Server\(\)|net\.createServer\(\))/;

const textsOf = (value: Value | undefined): (string | undefined)[] =>
  value
    ? optionsOf(value)
        .flatMap((one) => (one.is === 'list' ? itemsOf(one).flatMap(optionsOf) : [one]))
        .map(stringOf)
    : [];

export function noteHeader(run: Run, name: string, value: Value, module: Module, at: Position): void {
  if (name.length === ALLOW_ORIGIN.length && name.toLowerCase() === ALLOW_ORIGIN && textsOf(value).includes('*')) {
    run.seen.expose('cors', 'Access-Control-Allow-Origin', module, at);
  }
}

/** An assignment to a member: a header, or Python's `settings.host`. */
export function noteSetting(run: Run, name: string, value: Value, module: Module, at: Position): void {
  noteHeader(run, name, value, module, at);
  if (module.python && name === 'host' && textsOf(value).includes('0.0.0.0'))
    run.seen.expose('all-interfaces', name, module, at);
}

/** Notes a call that opens the server to any web page or to the whole network. */
export function noteExposure(run: Run, callee: Value, { name, args, module, at }: Call): void {
  const [first, second] = args;
  const api = callee.is === 'outside' ? callee.name : '';
  if (!api && !second && !module.python && !LISTENS.test(name)) return;
  const last = args.findLast((arg) => arg.is === 'object');
  const option = (key: string): Value | undefined => last && findMember(last, key);
  if (second) noteHeader(run, stringOf(first) ?? '', second, module, at);
  if (/^(cors|hono\/cors\.cors|@koa\/cors|flask_cors\.CORS)$/.test(api)) {
    const origin = option('origin') ?? option('origins');
    const byDefault = !origin && (module.python || !first || first.is === 'object');
    const reflects = origin?.is === 'literal' && origin.value === true;
    if (byDefault || reflects || textsOf(origin).includes('*')) run.seen.expose('cors', api, module, at);
  }
  if (module.python && textsOf(option('allow_origins')).includes('*'))
    run.seen.expose('cors', 'allow_origins', module, at);
  if (!LISTENS.test(name)) return;
  const everywhere = [...args, option('host'), option('hostname')]
    .flatMap(textsOf)
    .some((host) => host === '0.0.0.0' || host === '::');
  const onlyPort =
    first && first.is !== 'object' && !stringOf(first)?.includes('/') && (!second || second.is === 'function');
  const noHost = onlyPort || (option('port') && !option('host'));
  if (everywhere || (name === 'listen' && NODE_SERVERS.test(api) && noHost))
    run.seen.expose('all-interfaces', name, module, at);
}
