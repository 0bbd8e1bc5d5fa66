import { z } from 'zod';
import { jsonOf, type Reply } from './registry';

export const PAGE_TYPES = 'application/vnd.pypi.simple.v1+json, text/html;q=0.1';

const word = z.string().optional().catch(undefined);
const fileSchema = z.object({
  filename: z.string(),
  hashes: z.object({ sha256: word }).catch({}),
  /** True, or the reason. */
  yanked: z.union([z.boolean(), z.string()]).catch(false),
  'upload-time': word,
  /** Null when it has none; absent where the index does not say. */
  provenance: z.string().nullish().catch(undefined),
});
const pageSchema = z.object({
  files: z.array(fileSchema),
  'project-status': z.object({ status: word, reason: word }).catch({}),
});
export type IndexedFile = z.infer<typeof fileSchema>;
export type ProjectPage = z.infer<typeof pageSchema>;

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', '#34': '"', '#39': "'", '#x27': "'" };

function attributesOf(tag: string): Map<string, string> {
  const found = [...tag.matchAll(/([\w-]+)(?:=(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?/g)];
  const unescaped = (text: string): string =>
    text.replace(/&(#?\w{2,4});/g, (whole, name: string) => ENTITIES[name] ?? whole);
  return new Map(found.map(([, name = '', ...values]) => [name.toLowerCase(), unescaped(values.find(Boolean) ?? '')]));
}

/** Reads the simple API's JSON, or the HTML that older indexes serve. Undefined for anything else, such as a login page. */
export function readProjectPage(reply: Reply): ProjectPage | undefined {
  if (reply.status !== 200 || reply.body.trimStart().startsWith('{')) return jsonOf(reply, pageSchema);
  const tags = (name: string): Map<string, string>[] =>
    [...reply.body.matchAll(new RegExp(`<${name}\\s([^<]{0,8000})`, 'gi'))].map(([, tag = '']) =>
      attributesOf(tag.slice(0, tag.lastIndexOf('>'))),
    );
  const files = tags('a').flatMap((link): IndexedFile[] => {
    const [address = '', fragment = ''] = (link.get('href') ?? '').split('#');
    const filename = (address.split('?')[0]?.split('/').at(-1) ?? '').replace(/%2B/gi, '+').replace(/%21/g, '!');
    if (!/\.(whl|tar\.gz|zip)$/.test(filename)) return [];
    const yanked = link.get('data-yanked') || link.has('data-yanked');
    return [
      {
        filename,
        hashes: { sha256: /^sha256=(\w+)/.exec(fragment)?.[1] },
        yanked,
        provenance: link.get('data-provenance'),
      },
    ];
  });
  const metas = tags('meta');
  const meta = (name: string): string | undefined =>
    metas.find((tag) => tag.get('name') === `pypi:${name}`)?.get('content');
  const status = { status: meta('project-status'), reason: meta('project-status-reason') };
  return files.length > 0 || status.status ? { files, 'project-status': status } : undefined;
}

/** The version in a wheel's or a source archive's name. */
export function versionInName(filename: string): string {
  const parts = filename.replace(/\.(whl|tar\.gz|zip)$/, '').split('-');
  return (filename.endsWith('.whl') ? parts[1] : parts.at(-1)) ?? '';
}
