import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { z } from 'zod';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import { parseJson } from '../parse-json';
import { chosenIndex } from '../pypi/index-settings';
import { findPythons } from '../pypi/pythons';
import { MAX_REPLY_BYTES, noAnswer, REGISTRY_TIMEOUT_MS, type Reply } from './registry';

export interface PythonIndex {
  /** The index and any extra ones, each ending in a slash, without logins. Empty when there is no pip. */
  addresses: string[];
  /** One request at a time. */
  ask(url: URL, accept: string): Promise<Reply>;
}

const SESSION_TIMEOUT_MS = 60_000;

/** Prints the indexes, then answers each line of input through pip's session. */
const RELAY = String.raw`
import glob, json, os, site, sys
sys.path.append(site.getusersitepackages())
for folder in (os.path.dirname(os.__file__) + '/ensurepip/_bundled', '/usr/share/python-wheels'):
    sys.path += glob.glob(folder + '/pip-*.whl')
from pip._internal.commands import create_command
from pip._internal.utils.misc import remove_auth_from_url

command = create_command('download')
options, _ = command.parse_args(['--no-input', '--no-cache-dir', '--retries=0', '--timeout=${REGISTRY_TIMEOUT_MS / 1000}'])
session = command._build_session(options)
indexes = [] if options.no_index else [options.index_url, *options.extra_index_urls]
print(json.dumps([remove_auth_from_url(url).rstrip('/') + '/' for url in indexes]), flush=True)

for url, accept in map(json.loads, sys.stdin):
    try:
        with session.get(url, headers={'Accept': accept}, stream=True) as response:
            body = bytearray()
            for chunk in response.iter_content(65536):
                body += chunk
                if len(body) > ${MAX_REPLY_BYTES}:
                    raise OverflowError()
            reply = {'status': response.status_code, 'body': body.decode('utf-8', 'replace')}
    except Exception as error:
        reply = {'status': 0, 'body': type(error).__name__}
    print(json.dumps(reply), flush=True)
`;

/** Asks through pip, so that the user's index, login, proxy and certificates hold, as they do for an install. */
export async function withPythonIndex<Result>(
  { signal }: CollectOptions,
  work: (index: PythonIndex) => Promise<Result>,
): Promise<Result> {
  const chosen = chosenIndex();
  const pip = spawn(findPythons()[0]?.program ?? 'python3', ['-I', '-c', RELAY], {
    ...{ cwd: '/', signal, timeout: SESSION_TIMEOUT_MS, killSignal: 'SIGKILL' },
    env: { ...process.env, ...(chosen && { PIP_INDEX_URL: chosen }) },
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  // Whatever ends it shows as the end of its output.
  for (const emitter of [pip, pip.stdin]) emitter.on('error', () => {});
  const lines = createInterface({ input: pip.stdout })[Symbol.asyncIterator]();
  const next = async <Value>(schema: z.ZodType<Value>): Promise<Value | undefined> => {
    const { value = '' } = await lines.next();
    signal?.throwIfAborted();
    return parseJson(value, schema);
  };
  try {
    return await work({
      addresses: (await next(z.array(z.string()))) ?? [],
      async ask(url, accept) {
        pip.stdin.write(`${JSON.stringify([url.href, accept])}\n`);
        return (await next(z.object({ status: z.number(), body: z.string() }))) ?? noAnswer('pip stopped');
      },
    });
  } finally {
    pip.kill('SIGKILL');
  }
}
