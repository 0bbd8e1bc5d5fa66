import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Report, ServerReport } from '@/lib/audit/report/report';
import type { Locate } from '@/lib/audit/report/sarif';
import type { Target } from './targets';

function isFile(candidate: string): boolean {
  try {
    return statSync(candidate).isFile();
  } catch {
    return false;
  }
}

function fileOf(typed: string): string | null {
  return [typed, path.join(typed, 'package.json'), path.join(typed, 'pyproject.toml')].find(isFile) ?? null;
}

const fromHere = (file: string): string => path.relative('.', file).split(path.sep).join('/');

/** The line on which each name first stands as a key, or as the value of "name". */
function linesOfNames(file: string): Map<string, number> {
  const lines = new Map<string, number>();
  const text = readFileSync(file, 'utf8');
  for (const pattern of [/\bname"?\s{0,9}:\s{0,9}"?([^"\r]{1,200})/g, /["\s.]([^"\s.]{1,200})(?:"?\s{0,9}:|\])/g]) {
    text.split('\n').forEach((line, index) => {
      for (const [, name = ''] of line.matchAll(pattern)) if (!lines.has(name)) lines.set(name, index + 1);
    });
  }
  return lines;
}

/** Places a finding in the server's own code, in the file that the server came from, or else in the baseline. */
export function locateIn(report: Report, targets: readonly Target[], baseline: string | undefined): Locate {
  const indexes = new Map<string, Map<string, number>>();
  const targetOf = (server: ServerReport): Target | undefined => targets[report.servers.indexOf(server)];
  return {
    server(server, finding) {
      const file = fileOf(targetOf(server)?.typed ?? '') ?? (baseline && fileOf(baseline));
      if (!file) return null;
      const lines = indexes.get(file) ?? linesOfNames(file);
      indexes.set(file, lines);
      const name = server.snapshot?.listing.origin === 'saved' ? finding.tool : server.name;
      return { path: fromHere(file), line: lines.get(name ?? '') ?? 1 };
    },
    code(server, { file, line }) {
      const source = targetOf(server)?.subject.settings.source;
      const root = source?.type === 'folder' ? source.path : source?.type === 'command' ? source.cwd : null;
      const found = root ? [path.resolve(root, file), path.resolve(file)].find(isFile) : undefined;
      return found && !fromHere(found).startsWith('../') ? { path: fromHere(found), line } : null;
    },
  };
}
