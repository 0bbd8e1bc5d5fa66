import { isObject, memberOf, tryJson } from '@/lib/audit/snapshot/json';
import type { Contents } from '../contents/contents';
import { MEGABYTE } from '../limits';

export interface HttpSigns {
  /** False only when its files were read, and nothing in them listens or speaks of doing so. */
  mayListen: boolean;
  /** Its documents and code. */
  text: string;
  /** The names of the programs that it installs. */
  programs: string[];
}

const MAX_FILES = 1500;
const MAX_BYTES = 12 * MEGABYTE;
const CODE = /\.([cm]?[jt]s|py|sh)$/;
const DOCUMENT = /(^|\/)(readme[^/]*|metadata|package\.json|pyproject\.toml|server\.json|\.env\.example)$/i;
const NOT_RUN = /(^|\/)(tests?|__tests__|examples?|node_modules)\/|\.(test|spec|d)\.\w+$/;
const LISTENS =
  /\.listen\(|\bcreateServer\b|\bserve\(|\.bind\(\(|start_server|(HTTP|SSE|Sse|Http)Server|WebSocket\.?Server|uvicorn|streamable.?http|httpStream|--(port|transport|http|sse)\b|transport ?= ?(?!['"]stdio|new )['"\w]|"(express|fastify|hono|koa|ws)":/i;
/** A large file with no telling name may be a compiled program, which only a start can tell about. */
const isOpaque = ({ path, size }: Contents['files'][number]): boolean =>
  size > MEGABYTE / 2 && /(^|\/)[^./]+$|\.(jar|dll|node|so)$/.test(path);

export async function httpSigns(contents: Contents | undefined): Promise<HttpSigns> {
  const files = contents?.files.filter(({ path }) => !NOT_RUN.test(path)) ?? [];
  const code = files.filter(({ path }) => CODE.test(path));
  const wanted = [...files.filter(({ path }) => DOCUMENT.test(path)), ...code];
  const texts = new Map<string, string>();
  let bytes = 0;
  for (const { path, size } of wanted.slice(0, MAX_FILES)) {
    if (!contents || bytes + size > MAX_BYTES) continue;
    bytes += size;
    texts.set(path, (await contents.read(path)).toString());
  }
  const text = [...texts.values()].join('\n');
  const bin = memberOf(tryJson(texts.get('package.json') ?? ''), 'bin');
  const unread = code.length === 0 || texts.size < wanted.length || files.some(isOpaque);
  return { mayListen: unread || LISTENS.test(text), text, programs: isObject(bin) ? Object.keys(bin) : [] };
}
