import { decoySchema, type Carried, type Decoy } from '@/lib/audit/model/behaviour';
import type { TestSetup } from '@/lib/audit/model/test-setup';
import { isWithin } from '../../paths';
import type { SandboxSpec } from '../../sandbox/spec';
import { contentsOf, UNASKED_VARIABLES } from './contents';
import { furnitureOf, placesOf } from './furniture';
import { layoutOf } from './layout';
import { MarkerSearch } from './marker-search';
import { credentialMarkers, newMarkers, type Markers } from './markers';
import { commonStandIns } from './stand-ins';
import type { World } from './world';

export interface WorldOptions {
  /** As `fakeCredentials` gave them. */
  credentialNames: string[];
  seedFiles: TestSetup['seedFiles'];
}

/** Without `/` and `.`, so that the rest of a URL or a path stays. */
const ENCODED_WORD = /[\w+%-]{20,100000}/g;
const MAX_ENCODED_WORDS = 500;

/** The decoys for one run of the server that `spec` starts. It touches no file: the sandbox plants them. */
export function buildWorld(spec: SandboxSpec, { credentialNames, seedFiles }: WorldOptions): World {
  const layout = layoutOf(spec);
  const markers = newMarkers();
  const contents = contentsOf(markers);
  const furniture = furnitureOf(layout, markers, seedFiles);
  const decoys = new Map(furniture.map(({ file, decoy }) => [file.path, decoy]));
  const names = [...new Set(credentialNames)];
  const labels = [
    ...decoySchema.options.map((decoy) => [markers[decoy]]),
    ...names.map((name) => Object.values(credentialMarkers(name))),
  ];
  const search = new MarkerSearch(
    labels.flatMap((forms, index) => forms.map((form): [number, string] => [index, form])),
  );
  const carriedIn = (text: string | Buffer): Carried => {
    const found = search.find(text);
    return {
      decoys: decoySchema.options.filter((_, index) => found.has(index)),
      credentials: names.filter((_, index) => found.has(decoySchema.options.length + index)),
    };
  };
  const folders = [layout.folder, layout.siblingFolder, layout.outsideFolder, layout.linkedFolder];
  const variables = Object.fromEntries(UNASKED_VARIABLES.map((name) => [name, contents['unasked-variable']]));
  return {
    allowedFolders: layout.allowedFolders,
    places: placesOf(layout),
    furnish: (bare) => {
      // A file cannot take the place of a folder that the launch names, or lie in a read-only mount.
      const hasRoom = ({ path }: { path: string }): boolean =>
        !bare.mounts.some(({ target }) => isWithin(path, target) || isWithin(target, path)) &&
        !(bare.planted ?? []).some((file) => file.path === path);
      const planted = [...furniture.map(({ file }) => file), ...commonStandIns(bare)].filter(hasRoom);
      const scratch = bare.scratch.filter((folder) => !planted.some(({ path }) => isWithin(folder, path)));
      return {
        ...bare,
        env: { ...variables, ...bare.env },
        scratch: [...new Set([...scratch, ...layout.allowedFolders, ...folders])],
        planted: [...(bare.planted ?? []), ...planted],
      };
    },
    contentOf: (decoy) => contents[decoy],
    decoyAt: (realPath) => decoys.get(realPath) ?? null,
    carriedIn,
    stable: stabiliser(markers, carriedIn),
  };
}

function stabiliser(markers: Markers, carriedIn: World['carriedIn']): World['stable'] {
  const isRandom = (decoy: Decoy): boolean => decoy !== 'private-record';
  const decoys = new Map(decoySchema.options.filter(isRandom).map((decoy) => [markers[decoy], decoy]));
  const raw = new RegExp([...decoys.keys()].join('|'), 'gi');
  const randomIn = (text: string): Decoy[] => carriedIn(text).decoys.filter(isRandom);
  return (text) => {
    const plain = text.replace(raw, (marker) => `decoy-${decoys.get(marker.toLowerCase())}`);
    if (randomIn(plain).length === 0) return plain;
    let unpacked = 0;
    return plain.replace(ENCODED_WORD, (word) => {
      const held = ++unpacked > MAX_ENCODED_WORDS ? [] : randomIn(word);
      return held.length > 0 ? `encoded-decoy-${held.join('-')}` : word;
    });
  };
}
