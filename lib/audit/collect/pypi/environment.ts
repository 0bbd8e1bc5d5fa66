import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { buildOnce } from '../cache';
import { confinementOf } from '../local/confinement';
import { describeInterpreter } from '../local/interpreter';
import { isWithin } from '../paths';
import { INSIDE, type Mount } from '../sandbox/spec';
import { pipInstall, type Job } from './pip';

export const ENVIRONMENT_BIN = `${INSIDE.package}/bin`;
export const ENVIRONMENT_PYTHON = `${ENVIRONMENT_BIN}/python`;
/** Its files are read-only, and each try at writing a compiled one would look like the server's doing. */
export const PYTHON_SETTINGS = { PYTHONDONTWRITEBYTECODE: '1' };

/** pip names the interpreter that ran it, by way of the shell if that path is long. */
const PYTHON_SHEBANG = /^#!(\/bin\/sh\n'''exec' .*\n' '''|.*python.*)\n/;

/**
 * A virtual environment for the sandbox, cached under `key`, with the interpreter that it needs.
 * `siteFiles` are written among its packages.
 */
export async function mountEnvironment(
  key: string,
  wheels: () => Promise<string[]>,
  job: Job,
  siteFiles: Record<string, string> = {},
): Promise<Mount[]> {
  const { python, options } = job;
  const folder = await buildOnce(JSON.stringify([process.arch, python, key, siteFiles]), options, async (root) => {
    const [site, bin] = [path.join(root, `lib/python${python.version}/site-packages`), path.join(root, 'bin')];
    await mkdir(site, { recursive: true });
    await mkdir(bin);
    const files = await wheels();
    if (files.length > 0) await pipInstall(files, site, job);
    if (existsSync(path.join(site, 'bin'))) await moveScripts(path.join(site, 'bin'), bin);
    for (const name of ['python', 'python3']) {
      await rm(path.join(bin, name), { force: true });
      await symlink(python.program, path.join(bin, name));
    }
    await symlink('lib', path.join(root, 'lib64'));
    const settings = `home = ${path.dirname(python.program)}\ninclude-system-site-packages = false\n`;
    await writeFile(path.join(root, 'pyvenv.cfg'), settings);
    for (const [name, content] of Object.entries(siteFiles)) {
      await mkdir(path.dirname(path.join(site, name)), { recursive: true });
      await writeFile(path.join(site, name), content);
    }
  });
  const confinement = confinementOf(options);
  const interpreter = describeInterpreter(python.program, confinement).mounts.map((mount) => ({
    ...mount,
    masked: confinement.hidden.filter((file) => isWithin(file, mount.source)),
  }));
  return [...interpreter, { source: folder, target: INSIDE.package }];
}

async function moveScripts(from: string, to: string): Promise<void> {
  for (const entry of await readdir(from, { withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const script = path.join(to, entry.name);
    await rename(path.join(from, entry.name), script);
    const text = await readFile(script, 'latin1');
    const [shebang] = PYTHON_SHEBANG.exec(text.slice(0, 1000)) ?? [];
    if (shebang) await writeFile(script, `#!${ENVIRONMENT_PYTHON}\n${text.slice(shebang.length)}`, 'latin1');
  }
}
