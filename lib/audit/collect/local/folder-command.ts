import { existsSync } from 'node:fs';
import path from 'node:path';
import { CollectError } from '../collect-error';
import { defaultBin } from '../npm/choose-bin';
import { statOf } from '../paths';
import { readManifest } from './manifest';
import type { Command } from './plan-command';

const USUAL_ENTRIES = ['server', 'index', 'main'].flatMap((name) =>
  ['js', 'mjs', 'cjs', 'py'].map((type) => `${name}.${type}`),
);

/** How a source folder's server starts: by its bin, its start script, its main file, or a usual file name. */
export function folderCommand(folder: string, args: string[]): Command {
  const { name, bin, main, scripts } = readManifest(folder);
  const bins = typeof bin === 'string' ? { [name]: bin } : bin;
  const start = /^node ([^&|;<>$`'"]+)$/.exec(scripts.start?.trim() ?? '')?.[1]?.split(/\s+/);
  const program = bins[defaultBin(name, bins) ?? ''];
  if (program === undefined && start) return { command: 'node', args: [...start, ...args], cwd: folder };

  const declared = program ?? main;
  const candidates = declared ? [declared, `${declared}.js`, `${declared}/index.js`] : USUAL_ENTRIES;
  const entry = candidates.map((file) => path.join(folder, file)).find((file) => statOf(file)?.isFile());
  if (entry === undefined) {
    throw new CollectError(
      'unsupported',
      declared
        ? `${folder} starts from ${declared}, which is not there. Build it first: Gatehouse runs no build.`
        : `${folder} does not say how to start. Give its package.json a "bin" or "main", or its pyproject.toml one script, or audit its launch command.`,
    );
  }
  return { command: entry.endsWith('.py') ? pythonOf(folder) : 'node', args: [entry, ...args], cwd: folder };
}

/** Whether `folderCommand` has anything to go by. */
export function hasEntry(folder: string): boolean {
  const { bin, main, scripts } = readManifest(folder);
  const declared = Object.keys(bin).length > 0 || main !== null || scripts.start !== undefined;
  return declared || USUAL_ENTRIES.some((file) => existsSync(path.join(folder, file)));
}

export function pythonOf(folder: string): string {
  return ['.venv', 'venv'].map((name) => path.join(folder, name, 'bin/python')).find(existsSync) ?? 'python3';
}
