import type { Dependencies } from '@/lib/audit/model/dependencies';
import { unneeded, type Graph, type PackageNode } from './graph';
import { pythonGraph } from './python-locks';

type Stanza = (field: string) => string[];

/** Blocks of `Field: value` lines, as dpkg, apk and Python's metadata all have. Continuation lines are dropped. */
function stanzasOf(text: string): Stanza[] {
  return text.split(/\n\n+/).map((block) => {
    const lines = block.split('\n');
    return (field) =>
      lines.filter((line) => line.startsWith(`${field}:`)).map((line) => line.slice(field.length + 1).trim());
  });
}

/** From the METADATA or PKG-INFO file of each installed distribution. */
export function readPythonMetadata(texts: string[], readFrom: string): Graph {
  const distributions = texts.flatMap((text) => {
    const [field] = stanzasOf(text.split('\n\n', 1)[0] ?? '');
    const [name, version] = [field?.('Name')[0], field?.('Version')[0]];
    if (!field || !name || !version) return [];
    return [{ name, version, licence: field('License-Expression')[0], requires: field('Requires-Dist') }];
  });
  return pythonGraph(distributions, readFrom);
}

export function readDpkgStatus(text: string, readFrom: string): Graph {
  const nodes = new Map<string, PackageNode>();
  for (const field of stanzasOf(text)) {
    const [name, version, status = 'installed'] = ['Package', 'Version', 'Status'].map((key) => field(key)[0]);
    if (!name || !version || /(not-installed|config-files)$/.test(status)) continue;
    const [, source = name, sourceVersion = version] = /^(\S+)(?: \((.+)\))?$/.exec(field('Source')[0] ?? '') ?? [];
    const needs = [...field('Pre-Depends'), ...field('Depends')].flatMap((list) => list.split(/[,|]/));
    nodes.set(name, {
      ...{ ecosystem: 'deb', name, version },
      ...(field('Source').length > 0 && { builtFrom: { name: source, version: sourceVersion } }),
      needs: needs.map((needed) => needed.trim().split(/[ :(]/, 1)[0] ?? ''),
    });
  }
  return { readFrom, nodes, direct: unneeded(nodes) };
}

export function readApkDatabase(text: string, readFrom: string): Graph {
  const names = (lists: string[]): string[] =>
    lists.flatMap((list) => list.split(' ')).map((word) => word.split(/[<>=~]/, 1)[0] ?? '');
  const stanzas = stanzasOf(text);
  const providers = new Map(stanzas.flatMap((field) => names(field('p')).map((name) => [name, field('P')[0]])));
  const nodes = new Map<string, PackageNode>();
  for (const field of stanzas) {
    const [name, version, source, licence] = ['P', 'V', 'o', 'L'].map((key) => field(key)[0]);
    if (!name || !version) continue;
    nodes.set(name, {
      ...{ ecosystem: 'apk', name, version, licence },
      ...(source && source !== name && { builtFrom: { name: source, version } }),
      needs: names(field('D')).map((needed) => providers.get(needed) ?? needed),
    });
  }
  return { readFrom, nodes, direct: unneeded(nodes) };
}

export function readOsRelease(text: string): Dependencies['distribution'] {
  const value = (key: string): string => new RegExp(`^${key}=["']?([\\w.-]{1,40})`, 'm').exec(text)?.[1] ?? '';
  return value('ID') ? { id: value('ID'), version: value('VERSION_ID') } : undefined;
}
