import path from 'node:path';
import { z } from 'zod';
import type { Source } from '@/lib/audit/model/launch';
import { flagValues, readRunFlags } from '@/lib/audit/model/run-flags';
import { parseJson } from '../parse-json';
import type { ImageConfig } from './documents';

export type ImageSource = Extract<Source, { type: 'oci' }>;

/** How a container of the image starts, as Docker would put it together. */
export interface ImageLaunch {
  /** The image's part of the command. The launch's arguments follow it. */
  command: string[];
  cwd: string;
  /** The image's own variables. */
  env: Record<string, string>;
  path: string[];
}

const DEFAULT_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';

/** From `NAME=value` words. A name alone sets nothing. */
export function variablesOf(words: readonly string[]): Record<string, string> {
  const assignments = words.flatMap((word) => {
    const at = word.indexOf('=');
    return at > 0 ? [[word.slice(0, at), word.slice(at + 1)]] : [];
  });
  return Object.fromEntries(assignments);
}

export function imageLaunch({ config }: ImageConfig, { runFlags, args }: ImageSource): ImageLaunch {
  const { flags } = readRunFlags(runFlags);
  const entrypoint = flagValues(flags, '--entrypoint').at(-1);
  // Podman also takes a JSON list.
  const given = entrypoint ? (parseJson(entrypoint, z.array(z.string())) ?? [entrypoint]) : [];
  const own = [...config.Entrypoint.filter((word, index) => index > 0 || word), ...(args.length > 0 ? [] : config.Cmd)];
  const env = variablesOf(config.Env);
  const { PATH = DEFAULT_PATH } = { ...env, ...variablesOf(flagValues(flags, '-e', '--env')) };
  return {
    command: entrypoint === undefined ? own : given,
    cwd: path.resolve('/', flagValues(flags, '-w', '--workdir').at(-1) ?? config.WorkingDir),
    env,
    path: PATH.split(':').filter(Boolean),
  };
}
