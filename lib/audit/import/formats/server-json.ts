import { targetOf } from '@/lib/audit/model/launch';
import { isAppError } from '@/lib/platform/errors';
import { buildServer } from '../build-server';
import { extend, refuse, type Draft, type Entry, type Pair } from '../draft';
import { readContainerLaunch } from '../launch/container';
import { readPrefixedTarget } from '../launch/prefixed-target';
import { remoteSource, transportOf } from '../launch/remote';
import { nameFromParts } from '../naming';
import { isFields, listAt, scalarText, textAt, valueAt } from '../values';

const MOST_OPTIONS = 50;
/** Where a registry says what it knows of an entry. */
export const OFFICIAL_META = 'io.modelcontextprotocol.registry/official';

/** The registry wraps each document as `{ server, _meta }`. */
export function unwrapped(value: unknown): unknown {
  return isFields(value) && isFields(value.server) ? value.server : value;
}

export function isServerJson(value: unknown): boolean {
  const server = unwrapped(value);
  if (/\/server\.schema\.json$/.test(textAt(server, '$schema') ?? '')) return true;
  if (textAt(server, 'name') === null) return false;
  const options = [...listAt(server, 'packages'), ...listAt(server, 'remotes')];
  return options.some((option) => textAt(option, 'identifier', 'registry_name', 'url') !== null);
}

/** Fills `{name}` from the document's own variables. One without a value becomes the reference `${name}`. */
function filled(template: string, input: unknown): string {
  return template.replace(/(?<!\$)\{([\w.-]+)\}/g, (whole, name: string) => {
    const variable = valueAt(input, 'variables', name);
    if (variable === undefined) return whole;
    return (scalarText(valueAt(variable, 'value') ?? valueAt(variable, 'default')) ?? `\${${name}}`).slice(0, 4096);
  });
}

function valueOf(input: unknown): string | null {
  const value = scalarText(valueAt(input, 'value') ?? valueAt(input, 'default'));
  return value && filled(value.slice(0, 8192), input);
}

function pairsOf(inputs: unknown[]): Pair[] {
  return inputs.map((input) => [textAt(input, 'name') ?? '', valueOf(input)]);
}

function argumentsOf(inputs: unknown[]): string[] {
  return inputs.flatMap((input) => {
    const name = valueAt(input, 'type') === 'named' ? textAt(input, 'name') : null;
    const hint = textAt(input, 'valueHint', 'value_hint');
    const isRequired = (valueAt(input, 'isRequired') ?? valueAt(input, 'is_required')) === true;
    const value = valueOf(input);
    if (value !== null) return name ? [name, value] : [value];
    if (!isRequired) return [];
    if (name && !hint && !textAt(input, 'format') && valueAt(input, 'isSecret') !== true) return [name];
    const reference = `\${${hint ?? name?.replace(/^-+/, '') ?? 'value'}}`;
    return name ? [name, reference] : [reference];
  });
}

function readPackage(option: unknown): Draft {
  const type = textAt(option, 'registryType', 'registry_type', 'registry_name')?.toLowerCase() ?? '';
  const identifier = textAt(option, 'identifier', 'name') ?? refuse('A package has no "identifier".');
  const version = scalarText(valueAt(option, 'version'));
  const args = argumentsOf(listAt(option, 'packageArguments', 'package_arguments'));
  const runtime = argumentsOf(listAt(option, 'runtimeArguments', 'runtime_arguments'));
  const env = pairsOf(listAt(option, 'environmentVariables', 'environment_variables'));
  if (type === 'npm' || type === 'pypi') {
    return extend(readPrefixedTarget(`${type}:${identifier}${version ? `@${version}` : ''}`, args), {
      env,
      leftOut: runtime,
    });
  }
  if (type !== 'oci' && type !== 'docker') {
    refuse(
      `Packages of type ${/^[a-z]{1,12}$/.test(type) ? type : 'unknown'} cannot be audited; npm, pypi and oci can.`,
    );
  }
  const image = version && !/[:@][^/]*$/.test(identifier) ? `${identifier}:${version}` : identifier;
  const flags = runtime[0] === 'run' ? runtime.slice(1) : runtime;
  const container = readContainerLaunch(['run', ...flags, image, ...args]);
  if (container?.source.type !== 'oci' || container.source.image !== image) {
    refuse('The image’s "runtimeArguments" are not all flags with their values.');
  }
  return extend(container, { env });
}

function readRemote(option: unknown): Draft {
  const url = filled((textAt(option, 'url') ?? refuse('A remote has no "url".')).slice(0, 8192), option);
  return {
    source: remoteSource(url, transportOf(textAt(option, 'type', 'transport_type'))),
    headers: pairsOf(listAt(option, 'headers')),
  };
}

/** Lower is better: the more of a server that an audit can observe, the sooner it is chosen. */
function rankOf({ source }: Draft, option: unknown): number {
  if (source.type === 'remote') return source.transport === 'sse' ? 2 : 1;
  const speaksStdio = (textAt(valueAt(option, 'transport'), 'type') ?? 'stdio') === 'stdio';
  if (source.type === 'npm') return speaksStdio ? 0 : 3;
  return source.type === 'pypi' ? 4 : 5;
}

/** Every way to run it, best first. */
function readOptions(server: unknown): [Draft, ...Draft[]] {
  const options = [
    ...listAt(server, 'packages').map((option) => ({ option, read: readPackage })),
    ...listAt(server, 'remotes').map((option) => ({ option, read: readRemote })),
  ];
  if (options.length === 0) refuse('It lists no "packages" and no "remotes", so there is nothing to audit.');
  if (options.length > MOST_OPTIONS)
    refuse(`It lists more than ${MOST_OPTIONS} packages and remotes. Keep the one that you use.`);

  const usable: { draft: Draft; rank: number; target: string }[] = [];
  const causes = new Set<string>();
  for (const { option, read } of options) {
    try {
      const draft = read(option);
      usable.push({ draft, rank: rankOf(draft, option), target: targetOf(buildServer(draft).settings.source) });
    } catch (error) {
      if (!isAppError(error)) throw error;
      causes.add(error.message);
    }
  }
  const [best, ...others] = usable.sort((a, b) => a.rank - b.rank);
  if (!best) refuse([...causes].join(' '));
  const warnings = [...causes].map((cause) => `Another way to run it was left out. ${cause}`);
  if (others.length > 0) {
    warnings.unshift(
      `It is also offered as ${others.map(({ target }) => target).join(', ')}. Add the one that you run, if it differs.`,
    );
  }
  return [extend(best.draft, { warnings }), ...others.map(({ draft }) => draft)];
}

/** A server.json as one server. Its name is `namespace/name`, where the namespace is the publisher's. */
export function serverJsonEntry(value: unknown): Entry & { readAll(): Draft[] } {
  const server = unwrapped(value);
  const [name = '', namespace] = (textAt(server, 'name') ?? '').split('/').reverse();
  const owner = namespace?.split('.').at(-1);
  const status = textAt(valueAt(value, '_meta', OFFICIAL_META), 'status');
  const described = (draft: Draft): Draft =>
    extend(draft, {
      description: textAt(server, 'description'),
      publisher: namespace,
      warnings: status === 'deprecated' || status === 'deleted' ? [`The registry marks it as ${status}.`] : [],
    });
  return {
    name: nameFromParts(owner ? [owner, name] : [name], true) || null,
    qualifier: owner,
    read: () => described(readOptions(server)[0]),
    readAll: () => readOptions(server).map(described),
  };
}
