import type { ParsedDocument } from '../document/syntax';
import { refuse, type Entry } from '../draft';
import { listAt } from '../values';
import { cardEntries } from './agent-card';
import { catalogueEntries } from './catalogue';
import { bareEntries, CONFIG_KEYS, configEntries } from './client-config';
import { isServerJson, serverJsonEntry } from './server-json';

export interface Origin {
  /** For a server that the document gives no name. */
  name: string | null;
  projectFolder: string | null;
}

export function refuseNoServers(text: string): never {
  return refuse(
    `No servers were found${text.trim() ? '' : ': the file is empty'}. Looked for ${CONFIG_KEYS} (a client config), packages and remotes (a server.json), ` +
      'a list under tools or result.tools (a saved catalogue), and a heading such as URL or Package (a spreadsheet).',
  );
}

/** The servers in a document of any supported kind. */
export function findEntries(document: ParsedDocument, { name, projectFolder }: Origin): Entry[] {
  const { value } = document;
  const readers = [
    () => cardEntries(value, name, () => [...catalogueEntries(value, name), ...configEntries(document, projectFolder)]),
    () => (isServerJson(value) && listAt(value, 'tools').length === 0 ? [serverJsonEntry(value)] : []),
    () => {
      // A file that holds both gives both, so that neither can hide the other from an audit.
      const servers = configEntries(document, projectFolder);
      const hasTools = listAt(value, 'tools').some((tool) => typeof tool === 'object');
      return servers.length > 0 && !hasTools ? servers : [...catalogueEntries(value, name), ...servers];
    },
    () => bareEntries(document, projectFolder, name),
  ];
  for (const read of readers) {
    const entries = read();
    if (entries.length > 0) return entries;
  }
  return [];
}
