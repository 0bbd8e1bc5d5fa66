import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { z } from 'zod';

const address = z.string().optional();
const uvSettingsSchema = z.object({
  index: z.array(z.object({ url: z.string(), default: z.boolean().optional() })).default([]),
  'index-url': address,
  pip: z.object({ 'index-url': address }).default({}),
});

/** The index to tell pip of, or null to leave it to pip's files. Variables come before files, and pip before uv. */
export function chosenIndex(): string | null {
  const { PIP_INDEX_URL, UV_DEFAULT_INDEX, UV_INDEX_URL, PIP_CONFIG_FILE, UV_CONFIG_FILE } = process.env;
  const fromVariables = PIP_INDEX_URL || UV_DEFAULT_INDEX?.replace(/^[\w.-]+=/, '') || UV_INDEX_URL;
  if (fromVariables) return fromVariables;
  const user = process.env.XDG_CONFIG_HOME || path.join(homedir(), '.config');
  const folders = [user, ...(process.env.XDG_CONFIG_DIRS || '/etc/xdg').split(':')];
  const pipFiles = [
    ...[PIP_CONFIG_FILE ?? '', '/etc/pip.conf', path.join(homedir(), '.pip/pip.conf')],
    ...folders.map((folder) => path.join(folder, 'pip/pip.conf')),
  ];
  if (pipFiles.some((file) => /^index[-_]url\s*[=:]/m.test(textOf(file)))) return null;
  const uvFiles = [...folders, '/etc'].map((folder) => path.join(folder, 'uv/uv.toml'));
  return (UV_CONFIG_FILE ? [UV_CONFIG_FILE] : uvFiles).map(uvIndexIn).find(Boolean) ?? null;
}

function uvIndexIn(file: string): string | undefined {
  try {
    const settings = uvSettingsSchema.parse(parseToml(textOf(file)));
    return settings.index.find((index) => index.default)?.url ?? settings['index-url'] ?? settings.pip['index-url'];
  } catch {
    return undefined;
  }
}

function textOf(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}
