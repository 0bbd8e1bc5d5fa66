import type { Context } from './context';

const NARROWS =
  /read.?only|disable|enable|tool|feature|scope|skill|categor|exclude|include|deny|block|allow|safe|restrict|destructive|write|mode|^--no-/i;
const CHOOSES_TRANSPORT = /stdio|transport/i;

type Launched = Pick<Context, 'spec' | 'snapshot' | 'credentialNames'>;

/**
 * Command lines that may list tools which the user's settings hide: first without the settings that look like
 * switches, then without any. Credentials, paths and the transport stay.
 */
export function commandsWithoutSettings(launched: Launched): string[][] {
  const commands = [launched.spec.argv, without(launched, NARROWS), without(launched, /./)];
  return [...new Map(commands.map((argv) => [JSON.stringify(argv), argv])).values()].slice(1);
}

function without({ spec, snapshot, credentialNames }: Launched, dropped: RegExp): string[] {
  const { source, envNames } = snapshot.settings;
  const { argv, env } = spec;
  const firstGiven = Math.max(1, argv.length - ('args' in source ? source.args.length : 0));
  const isOptional = (name: string): boolean => dropped.test(name) && !CHOOSES_TRANSPORT.test(name);
  const dropsFlag = (index: number): boolean =>
    index >= firstGiven && isOptional(/^--\w[\w-]*/.exec(argv[index] ?? '')?.[0] ?? '');
  const dropsValue = (word: string, index: number): boolean =>
    dropsFlag(index - 1) && !argv[index - 1]?.includes('=') && !/^[-/.~]/.test(word);
  const unset = Object.keys(env).filter(
    (name) => isOptional(name) && !credentialNames.includes(name) && (envNames.includes(name) || NARROWS.test(name)),
  );
  return [
    ...(unset.length > 0 ? ['env', ...unset.flatMap((name) => ['-u', name])] : []),
    ...argv.filter((word, index) => !dropsFlag(index) && !dropsValue(word, index)),
  ];
}
