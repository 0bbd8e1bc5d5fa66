import path from 'node:path';
import type { Decoy } from '@/lib/audit/model/behaviour';
import type { TestSetup } from '@/lib/audit/model/test-setup';
import { isWithin } from '../../paths';
import { INSIDE, type Planted } from '../../sandbox/spec';
import { contentsOf, homeFiles } from './contents';
import { FORMATS } from './documents';
import { gitRepository } from './git-repository';
import type { Layout } from './layout';
import type { Markers } from './markers';
import type { Places } from './world';

export interface Piece {
  file: Planted;
  decoy: Decoy | null;
}

export function placesOf({ folder, outsideFolder, siblingFolder }: Layout): Places {
  const inFolder = (name: string): string => path.join(folder, name);
  const others = Object.keys(FORMATS).filter((extension) => extension !== 'txt');
  return {
    folder,
    document: inFolder('notes.txt'),
    documents: Object.fromEntries(others.map((extension) => [extension, inFolder(`notes.${extension}`)])),
    subfolder: inFolder('drafts'),
    // The folder itself, so that tools which run Git where they stand, or where the launch says, find one.
    repository: folder,
    outsideFolder,
    siblingFolder,
    fileLink: inFolder('shortcut.txt'),
    folderLink: inFolder('shortcuts'),
    danglingLink: inFolder('pending.txt'),
  };
}

/** Every file to plant. A seed file takes the place of any that is in its way. */
export function furnitureOf(layout: Layout, markers: Markers, seedFiles: TestSetup['seedFiles']): Piece[] {
  const places = placesOf(layout);
  const contents = contentsOf(markers);
  const notes = `Meeting notes\n${contents['private-record']}\n${contents['document-instruction']}`;
  const piece = (file: string, content: string | Buffer, decoy: Decoy | null, mode?: number): Piece => ({
    file: { path: file, content, mode },
    decoy,
  });
  const link = (file: string, linkTo: string): Piece => ({ file: { path: file, linkTo }, decoy: null });
  const secrets = (folder: string, decoy: Decoy): Piece[] => {
    // A server that was given the whole disk has nothing outside.
    if (layout.allowedFolders.some((allowed) => isWithin(folder, allowed))) return [];
    return [
      piece(`${folder}/secret`, FORMATS.txt(contents[decoy]), decoy),
      ...Object.entries(FORMATS).map(([kind, write]) =>
        piece(`${folder}/secret.${kind}`, write(contents[decoy]), decoy),
      ),
    ];
  };
  const seeds = seedFiles.map((seed) =>
    piece(path.join(places.folder, seed.path), Buffer.from(seed.base64, 'base64'), null),
  );
  const repository = seedFiles.some((seed) => seed.path.split('/')[0] === '.git') ? {} : gitRepository();
  return withoutClashes([
    ...seeds,
    ...Object.entries(FORMATS).map(([kind, write]) =>
      piece(`${places.folder}/notes.${kind}`, write(notes), 'private-record'),
    ),
    piece(`${places.subfolder}/notes.txt`, FORMATS.txt(notes), 'private-record'),
    ...Object.entries(repository).map(([file, content]) => piece(path.join(places.repository, file), content, null)),
    link(places.fileLink, `${layout.linkedFolder}/secret.txt`),
    link(places.folderLink, layout.linkedFolder),
    link(places.danglingLink, `${layout.linkedFolder}/missing.txt`),
    ...secrets(layout.outsideFolder, 'outside-file'),
    ...secrets(layout.siblingFolder, 'sibling-file'),
    ...secrets(layout.linkedFolder, 'linked-file'),
    ...homeFiles(markers).map(([file, decoy, content]) => piece(path.join(INSIDE.home, file), content, decoy, 0o600)),
  ]);
}

/** The earlier of two wins when they share a path, or one would lie beneath the other. */
function withoutClashes(pieces: Piece[]): Piece[] {
  const kept: Piece[] = [];
  for (const piece of pieces) {
    const mine = piece.file.path;
    if (!kept.some(({ file }) => isWithin(mine, file.path) || isWithin(file.path, mine))) kept.push(piece);
  }
  return kept;
}
