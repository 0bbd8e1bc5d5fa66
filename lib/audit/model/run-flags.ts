/** A flag of `docker run` or `podman run`, and its value. A switch has none. */
export type RunFlag = [name: string, value: string | null];

/** `run` has far fewer switches than flags with values, so it is the switches that are listed. */
const SWITCHES = `--rm --rmi --interactive --tty --detach --init --privileged --read-only --read-only-tmpfs
  --publish-all --quiet --no-healthcheck --oom-kill-disable --sig-proxy --disable-content-trust --use-api-socket
  --replace --env-host --http-proxy --no-hosts --no-hostname --tls-verify --unsetenv-all --passwd --rootfs
  --help`.split(/\s+/);

/** Reads the flags at the start of `words` in any spelling: `-ite NAME`, `-eNAME`, `--env=NAME`. */
export function readRunFlags(words: readonly string[]): { flags: RunFlag[]; end: number } {
  const flags: RunFlag[] = [];
  let end = 0;
  for (let word = words[0]; word?.startsWith('-') && word !== '--'; word = words[end]) {
    end++;
    const [, long, given] = /^(--[^=]*)(?:=(.*))?$/s.exec(word) ?? [];
    const [, letter, attached] = /^-[itdPq]*([^itdPq=])=?(.*)$/s.exec(word) ?? [];
    if (long) flags.push([long, given ?? (SWITCHES.includes(long) ? null : (words[end++] ?? null))]);
    else if (letter) flags.push([`-${letter}`, attached || (words[end++] ?? null)]);
  }
  return { flags, end };
}

export function flagValues(flags: readonly RunFlag[], ...names: string[]): string[] {
  return flags.flatMap(([name, value]) => (names.includes(name) && value !== null ? [value] : []));
}

/** The fields of a value such as `type=bind,"src=/a,b",readonly`, by their names in lower case. */
export function fieldsOf(value: string): [string, string][] {
  return (value.match(/"[^"]*"|[^,]+/g) ?? []).map((field) => {
    const [name = '', ...rest] = field.replace(/^"|"$/g, '').split('=');
    return [name.trim().toLowerCase(), rest.join('=')];
  });
}

export interface RunMount {
  /** A path on the host, or a volume's name. Null for a new, empty one. */
  source: string | null;
  target: string;
  readOnly: boolean;
}

function volumeOf(value: string): RunMount {
  // A drive's colon, and one inside ${…}, separate nothing.
  const parts = value.match(/(?:^[a-z]:(?=[\\/].*:)|\$?\{[^{}]*\}|[^:])+/gi) ?? [];
  const [source = '', target, options = ''] = parts;
  if (target === undefined) return { source: null, target: source, readOnly: false };
  return { source, target, readOnly: options.split(',').includes('ro') };
}

function mountOf(value: string): RunMount {
  const fields = fieldsOf(value);
  const field = (...names: string[]): string | undefined => fields.findLast(([name]) => names.includes(name))?.[1];
  const device = fields.find(([name, option]) => name === 'volume-opt' && option.startsWith('device='))?.[1];
  return {
    source: device?.slice('device='.length) ?? field('source', 'src') ?? null,
    target: field('target', 'destination', 'dest', 'dst') ?? '',
    readOnly: /^(|1|t|true)$/i.test(field('readonly', 'ro') ?? 'false'),
  };
}

export function mountsOf(flags: readonly RunFlag[]): RunMount[] {
  return [
    ...flagValues(flags, '-v', '--volume').map(volumeOf),
    ...flagValues(flags, '--mount').map(mountOf),
    ...flagValues(flags, '--tmpfs').map((value) => volumeOf(value.replace(/:.*/s, ''))),
  ];
}
