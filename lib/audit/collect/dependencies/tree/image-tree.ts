import path from 'node:path';
import { z } from 'zod';
import { MAX_PACKAGES, type Dependencies } from '@/lib/audit/model/dependencies';
import { groupBy } from '@/lib/audit/snapshot/json';
import { counted } from '@/lib/audit/text/shorten';
import { MEGABYTE } from '../../limits';
import { parseJson } from '../../parse-json';
import type { RootFileSystem } from '../../oci/root-file-system';
import type { Graph } from './graph';
import { readApkDatabase, readDpkgStatus, readOsRelease, readPythonMetadata } from './installed-databases';
import { graphOfLayout, installedEntry, type Layout } from './npm-lock';

const MODULE_MANIFEST = /(^|\/)node_modules\/(@[^/]+\/)?[^/.][^/]*\/package\.json$/;
const PYTHON_METADATA = /\.(dist-info\/METADATA|egg-info(\/PKG-INFO)?)$/;
/** Images with no package manager keep a file for each package. */
const DPKG_STATUS = /^var\/lib\/dpkg\/status(\.d\/(?!.*\.md5sums$).+)?$/;
const APK_DATABASE = /^(usr\/)?lib\/apk\/db\/installed$/;
const RPM_DATABASE = /^(var\/lib|usr\/lib\/sysimage)\/rpm\//;
const MAX_FILE_BYTES = 32 * MEGABYTE;

export interface ImageTree {
  graphs: Graph[];
  gaps: string[];
  distribution: Dependencies['distribution'];
}

/** What is really installed in an image, whatever its lockfiles say. */
export async function imageTree(image: Pick<RootFileSystem, 'files' | 'read' | 'text'>): Promise<ImageTree> {
  let unread = 0;
  async function textsOf(pattern: RegExp): Promise<[file: string, text: string][]> {
    const texts: [string, string][] = [];
    for (const { path: file, size } of image.files.filter((one) => pattern.test(one.path))) {
      const bytes =
        size <= MAX_FILE_BYTES && texts.length < 2 * MAX_PACKAGES && (await image.read(file).catch(() => null));
      if (bytes) texts.push([file, new TextDecoder().decode(bytes).replaceAll('\r\n', '\n')]);
      else unread++;
    }
    return texts;
  }
  const joined = async (pattern: RegExp): Promise<string> =>
    (await textsOf(pattern)).map(([, text]) => text).join('\n\n');

  const layout: Layout = new Map();
  for (const [file, text] of await textsOf(MODULE_MANIFEST)) {
    const manifest = parseJson(text, z.object({ version: z.string() }).loose());
    if (manifest) layout.set(path.posix.dirname(file), installedEntry(manifest));
  }
  const metadata = await textsOf(PYTHON_METADATA);
  const sites = groupBy(metadata, ([file]) => path.posix.dirname(file.replace(PYTHON_METADATA, '')));
  const siteTexts = [...sites.values()].map((site) => site.map(([, text]) => text));
  const graphs = [
    graphOfLayout(layout, 'node_modules'),
    ...siteTexts.map((texts) => readPythonMetadata(texts, 'site-packages')),
    readDpkgStatus(await joined(DPKG_STATUS), 'dpkg’s database'),
    readApkDatabase(await joined(APK_DATABASE), 'apk’s database'),
  ];
  return {
    graphs: graphs.filter(({ nodes }) => nodes.size > 0),
    gaps: [
      ...(unread > 0 ? [`${counted(unread, 'file')} about its packages could not be read.`] : []),
      ...(image.files.some((file) => RPM_DATABASE.test(file.path)) ? ['Its RPM packages are not read.'] : []),
    ],
    distribution: readOsRelease((await image.text('etc/os-release')) ?? (await image.text('usr/lib/os-release')) ?? ''),
  };
}
