import type { Artifact, Snapshot } from '@/lib/audit/model/snapshot';

/** `{secret:NAME}`, `{work}` and a client's `${NAME}`: what each user must fill in. */
const BLANK = /\{secret:([\w.-]+)\}|\{(work)\}|\$\{(?:env:|input:)?([\w.-]+)\}/g;

type Approved = Pick<Snapshot, 'settings'> & { artifact: Pick<Artifact, 'name' | 'version' | 'hash'> | null };

interface Template {
  value: string;
  variables?: Record<string, object>;
}

function templateOf(text: string): Template {
  const variables = new Map<string, object>();
  const value = text.replace(BLANK, (_, secret?: string, work?: string, other?: string) => {
    const name = (secret ?? work ?? other ?? '').replace(/\W/g, '_');
    variables.set(name, { isRequired: true, ...(secret && { isSecret: true }), ...(work && { format: 'filepath' }) });
    return `{${name}}`;
  });
  return variables.size > 0 ? { value, variables: Object.fromEntries(variables) } : { value };
}

const argumentsOf = (words: string[]): object[] => words.map((word) => ({ type: 'positional', ...templateOf(word) }));
/** Gatehouse does not know which values are secret, so a client is told to treat all as such. */
const inputsOf = (names: string[]): object[] => names.map((name) => ({ name, isSecret: true }));

export function throughGateway(url: string): object {
  const token = { description: 'Your Gatehouse gateway token', isRequired: true, isSecret: true };
  const header = { name: 'Authorization', value: 'Bearer {token}', isRequired: true, variables: { token } };
  return { remotes: [{ type: 'streamable-http', url, headers: [header] }] };
}

function packageOf({ settings: { source }, artifact }: Approved): object | null {
  if (source.type === 'oci' && artifact) {
    return {
      ...{ registryType: 'oci', identifier: `${artifact.name}@${artifact.hash}`, runtimeHint: 'docker' },
      runtimeArguments: argumentsOf(source.runFlags),
      packageArguments: argumentsOf(source.args),
    };
  }
  if ((source.type !== 'npm' && source.type !== 'pypi') || !artifact?.version) return null;
  const isNpm = source.type === 'npm';
  const extras = !isNpm && source.extras?.length ? `[${source.extras.join(',')}]` : '';
  return {
    ...{ registryType: source.type, identifier: source.name + extras, version: artifact.version },
    runtimeHint: isNpm ? 'npx' : 'uvx',
    // To run another of a package's programs, the package becomes a flag's value: npx --package PACKAGE PROGRAM.
    runtimeArguments: argumentsOf(source.bin ? [isNpm ? '--package' : '--from'] : []),
    packageArguments: argumentsOf([...(source.bin ? [source.bin] : []), ...source.args]),
  };
}

/** How a client runs what was approved by itself. Empty for what server.json cannot pin, such as a local command. */
export function direct(approved: Approved, spoken: string | null): object {
  const { source, envNames, headerNames } = approved.settings;
  if (source.type === 'remote') {
    const { value: url, variables } = templateOf(source.url);
    const type = (spoken ?? source.transport) === 'sse' ? 'sse' : 'streamable-http';
    return { remotes: [{ type, url, variables, headers: inputsOf(headerNames) }] };
  }
  const pinned = packageOf(approved);
  return pinned
    ? { packages: [{ ...pinned, transport: { type: 'stdio' }, environmentVariables: inputsOf(envNames) }] }
    : {};
}
