import { execFile } from 'node:child_process';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { CollectError } from '../collect-error';
import { MEGABYTE } from '../limits';
import { programsOnPath } from '../paths';

export const GIT_TIMEOUT_MS = 5 * 60_000;
export const COMMIT = /^[0-9a-f]{40}$/;

export interface GitCall {
  /** A Git directory that Gatehouse made. Git never sees anybody else's, whose config could name programs to run. */
  directory: string;
  /** Another repository's objects, to read. */
  objects?: string;
  /** A working folder, for its ignore files. */
  workTree?: string;
  /** The relay's address. Without it, every transport is off. */
  remote?: string;
  input?: string;
  maxBytes?: number;
  signal?: AbortSignal;
}

const SETTINGS = {
  'core.hooksPath': '/dev/null',
  'core.commitGraph': 'false',
  'core.multiPackIndex': 'false',
  'protocol.version': '2',
  'http.followRedirects': 'false',
  // Objects stay packed, so the bound on the download bounds the disk.
  'fetch.unpackLimit': '1',
  'gc.auto': '0',
  'maintenance.auto': 'false',
};

/** An empty repository, with no template and so no hook. */
export async function makeGitDirectory(directory: string): Promise<void> {
  for (const name of ['objects', 'refs']) await mkdir(path.join(directory, name), { recursive: true });
  await writeFile(path.join(directory, 'HEAD'), 'ref: refs/heads/none\n');
  await writeFile(path.join(directory, 'config'), '');
}

/** Runs git with none of the machine's or the user's settings, and gives what it printed. */
export function runGit(args: string[], call: GitCall): Promise<Buffer> {
  const [git] = programsOnPath('git');
  if (!git)
    throw new CollectError('unsupported', 'git is not installed on the machine that runs Gatehouse. Install it.');
  const settings = Object.entries({ ...SETTINGS, ...(call.remote && { 'remote.origin.url': call.remote }) });
  const env = {
    ...{ PATH: '/usr/bin:/bin', HOME: '/nonexistent', LC_ALL: 'C', GIT_DIR: call.directory },
    ...{ GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: '/dev/null', GIT_ATTR_NOSYSTEM: '1' },
    ...{ GIT_ALLOW_PROTOCOL: call.remote ? 'http' : 'none', GIT_TERMINAL_PROMPT: '0', GIT_NO_REPLACE_OBJECTS: '1' },
    // One object may claim any size.
    GIT_ALLOC_LIMIT: '512m',
    ...(call.objects && { GIT_OBJECT_DIRECTORY: call.objects }),
    ...(call.workTree && { GIT_WORK_TREE: call.workTree }),
    GIT_CONFIG_COUNT: String(settings.length),
    ...Object.fromEntries(settings.map(([key], index) => [`GIT_CONFIG_KEY_${index}`, key])),
    ...Object.fromEntries(settings.map(([, value], index) => [`GIT_CONFIG_VALUE_${index}`, value])),
  } as unknown as NodeJS.ProcessEnv;
  const limits = { timeout: GIT_TIMEOUT_MS, maxBuffer: call.maxBytes ?? 32 * MEGABYTE, signal: call.signal };
  return new Promise((resolve, reject) => {
    const child = execFile(
      git,
      args,
      { cwd: call.workTree ?? call.directory, env, encoding: 'buffer', ...limits },
      (error, out, said) => {
        if (!error) return resolve(out);
        if (call.signal?.aborted) return reject(call.signal.reason);
        if (error.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER' || error.killed) {
          return reject(new CollectError('too-large', 'The repository is too large to read.'));
        }
        const words = said.toString().replaceAll(call.remote ?? '\0', 'the repository');
        reject(new CollectError('install-failed', 'The repository cannot be read.', words.slice(0, 1000)));
      },
    );
    child.stdin?.on('error', () => {}).end(call.input);
  });
}

const BATCH_BYTES = 32 * MEGABYTE;

/** The content of each blob in turn, holding few in memory at once. */
export async function* readBlobs<Blob extends { id: string; size: number }>(
  blobs: readonly Blob[],
  call: GitCall,
): AsyncGenerator<[Blob, Buffer]> {
  for (let next = 0; next < blobs.length;) {
    const [first, batch] = [next, { bytes: 0 }];
    while (next < blobs.length && batch.bytes < BATCH_BYTES) batch.bytes += (blobs[next++]?.size ?? 0) + 100;
    const asked = blobs.slice(first, next);
    const input = asked.map(({ id }) => `${id}\n`).join('');
    const printed = await runGit(['cat-file', '--batch'], { ...call, input, maxBytes: batch.bytes });
    let at = 0;
    for (const blob of asked) {
      const start = printed.indexOf('\n', at) + 1;
      if (printed.toString('latin1', at, start) !== `${blob.id} blob ${blob.size}\n`) {
        throw new CollectError('install-failed', 'The repository lacks some of its files.');
      }
      yield [blob, printed.subarray(start, start + blob.size)];
      at = start + blob.size + 1;
    }
  }
}
