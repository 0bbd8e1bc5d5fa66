import { refuse, type Draft } from '@/lib/audit/import/draft';
import { readPrefixedTarget } from '@/lib/audit/import/launch/prefixed-target';
import { remoteSource } from '@/lib/audit/import/launch/remote';
import { splitOnce, textAt } from '@/lib/audit/import/values';
import { mcpRegistry } from './mcp-registry';
import { listIn, pathOf, readable, seenFrom, urlAt, type Fetcher, type Listed } from './source';

const PREFIXES = new Map([
  ['npx', 'npm:'],
  ['uvx', 'pypi:'],
]);

function readPackage(written: string): Draft {
  const [scheme, spec] = splitOnce(written, '://');
  if (spec === null) {
    if (written.startsWith('toolhivelocal/'))
      refuse('Its image was built on ToolHive’s machine, and cannot be pulled.');
    return readPrefixedTarget(`oci:${written}`);
  }
  if (/^https?$/.test(scheme)) return readPrefixedTarget(written);
  const prefix = PREFIXES.get(scheme) ?? refuse('Only an image, npx:// and uvx:// can be audited as a package.');
  return readPrefixedTarget(prefix + spec);
}

function workloadOf(workload: unknown, address: URL): Listed {
  const [name, url, written] = [textAt(workload, 'name'), textAt(workload, 'url'), textAt(workload, 'package')];
  const readings = [
    // The fragment only names the container. `transport_type` is the container's, not that of the proxy before it.
    ...(url ? [() => ({ source: remoteSource(seenFrom(address, splitOnce(url, '#')[0]), 'auto') })] : []),
    ...(written && written !== 'remote' ? [() => readPackage(written)] : []),
  ];
  return {
    name,
    content: [url, written],
    read() {
      if (readings.length === 0) refuse('The workload has no "url" and no "package".');
      const isStopped = (textAt(workload, 'status') ?? 'running') !== 'running';
      return readable(isStopped ? readings.toReversed() : readings).map((draft) => ({ ...draft, name }));
    },
  };
}

/** The workloads of `thv serve`, or a registry of ToolHive's, which speaks the MCP Registry API. */
export async function* toolHive(address: URL, fetcher: Fetcher): AsyncIterable<Listed[]> {
  const path = pathOf(address);
  if (/\/registry(?:\/|$)|\/v0\.1(?:\/servers)?$/.test(path)) return yield* mcpRegistry(address, fetcher);
  const base = path.replace(/\/api\/v1beta(?:\/workloads)?$/, '');
  const reply = await fetcher.json(urlAt(address, `${base}/api/v1beta/workloads`, { all: 'true' }));
  yield listIn(reply, 'workloads').map((workload) => workloadOf(workload, address));
}
