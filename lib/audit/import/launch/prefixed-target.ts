import type { Draft } from '../draft';
import { checkedImage } from './container';
import { gitSource } from './git';
import { parseNpmSpec } from './npm';
import { readPypiSpec } from './python';
import { agentSource, remoteSource } from './remote';

export const TARGET_PREFIX =
  /^(?:(npm|pypi|oci|a2a):(?:\/\/)?\s*|(git)(?::\s*|\+(?=[a-z]+:)|(?=@[\w.-]+:))|(?:[a-z][a-z+]+:\/\/|unix:|n?pipe:))/i;

/** A URL, or an `npm:`, `pypi:`, `oci:`, `a2a:` or `git:` target. Anything else is taken for a URL and refused as one. */
export function readPrefixedTarget(target: string, args: string[] = []): Draft {
  const [prefix = '', type, git] = TARGET_PREFIX.exec(target) ?? [];
  const spec = target.slice(prefix.length).trim();
  if (git) return { source: gitSource(spec, args) };
  switch (type?.toLowerCase()) {
    case 'npm':
      return { source: { type: 'npm', ...parseNpmSpec(spec), bin: null, args } };
    case 'pypi':
      return readPypiSpec(spec, args);
    case 'oci':
      return { source: { type: 'oci', image: checkedImage(spec), runFlags: [], args } };
    case 'a2a':
      return { source: agentSource([spec, ...args].join(' ')) };
    default:
      return { source: remoteSource([target, ...args].join(' '), 'auto') };
  }
}
