import { CollectError } from '../collect-error';

export interface Reference {
  /** Host and port. */
  registry: string;
  repository: string;
  /** The same for every spelling of one repository, and as short as Docker shows it. */
  name: string;
  tag: string | null;
  digest: string | null;
}

/** What a reference without a registry means. */
export const DEFAULT_REGISTRY = 'docker.io';
export const DIGEST = /^(?:sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128})$/;

const HOST = /^(?:[a-z0-9][a-z0-9.-]*|\[[0-9a-f:]+\])(?::\d{1,5})?$/;
const COMPONENT = /^[a-z0-9]+(?:(?:\.|__?|-+)[a-z0-9]+)*$/;
const TAG = /^\w[\w.-]{0,127}$/;
const MAX_NAME_CHARS = 255;

export function canonicalRegistry(host: string): string {
  const lower = host.toLowerCase();
  return [`index.${DEFAULT_REGISTRY}`, `registry-1.${DEFAULT_REGISTRY}`].includes(lower) ? DEFAULT_REGISTRY : lower;
}

/** Reads `[registry/]repository[:tag][@digest]` by Docker's rules. */
export function parseReference(image: string): Reference {
  const [, named = '', tag = null, digest = null] = /^([^@]*?)(?::([^:/@]*))?(?:@(.*))?$/s.exec(image) ?? [];
  const [first = '', ...rest] = named.split('/');
  const hasRegistry = rest.length > 0 && (/[.:A-Z]/.test(first) || first === 'localhost');
  const registry = hasRegistry ? canonicalRegistry(first) : DEFAULT_REGISTRY;
  const components = hasRegistry ? rest : [first, ...rest];
  const refuse = (problem: string): never => {
    throw new CollectError('unsupported', `"${image}" is not an image reference: ${problem}.`);
  };
  if (!HOST.test(registry) || !URL.canParse(`https://${registry}`)) refuse('its registry is not a host and port');
  if (named.length > MAX_NAME_CHARS || !components.every((component) => COMPONENT.test(component))) {
    refuse('write its name in lower-case letters and digits, with single separators');
  }
  if (tag !== null && !TAG.test(tag)) refuse('a tag has up to 128 letters, digits, dots, dashes and underscores');
  if (digest !== null && !DIGEST.test(digest)) refuse('a digest is sha256: and 64 lower-case hex digits');

  const written = components.join('/');
  if (registry !== DEFAULT_REGISTRY) {
    return { registry, repository: written, name: `${registry}/${written}`, tag, digest };
  }
  const repository = components.length === 1 ? `library/${written}` : written;
  // Without its registry, a first part with a dot in it would read as one.
  const isAmbiguous = /^(?:[^/]*\.[^/]*|localhost)\//.test(repository);
  const name = isAmbiguous ? `${registry}/${repository}` : repository.replace(/^library\/(?=[^/]+$)/, '');
  return { registry, repository, name, tag, digest };
}
