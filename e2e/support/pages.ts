import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';

/** Read from the tree, so that a new page is walked without being listed. */
export const PAGES = readdirSync('app/(portal)', { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('page.tsx'))
  .map((file) => (dirname(file) === '.' ? '/' : `/${dirname(file)}`));

/** Fills a page's or a route's template, with the id that `ids` gives for its first segment. */
export const pathOf = (template: string, ids: Record<string, string>) =>
  template.replace(/\[id\]|\{id\}/, ids[template.split('/')[1]!] ?? 'unknown').replace('{revision}', 'live');
