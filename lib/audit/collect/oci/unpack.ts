import { linkSync, mkdirSync, symlinkSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { CollectOptions } from '@/lib/audit/model/collect-options';
import type { ContentFile } from '../contents/contents';
import { byPath } from '../contents/folder-contents';
import { resolveLinks } from '../sandbox/resolve-links';
import type { PulledImage } from './pull';
import { readLayers, type LayerEntry } from './read-layers';

interface Item {
  /** The last layer that wrote to it, or beneath it. */
  layer: number;
  children?: Set<string>;
  linkTo?: string;
  size?: number;
}

/**
 * Applies layers to a folder. Links are followed in this record of what was written, as they would be inside the
 * image, so that no path with a link in it is ever given to the system. Owners, setuid bits and devices are left out.
 */
class Unpacker {
  readonly items = new Map<string, Item>([['/', { layer: 0, children: new Set() }]]);

  constructor(private readonly root: string) {}

  async apply({ layer, path: written, type, size, executable, linkTo, body }: LayerEntry): Promise<void> {
    if (type === 'opaque') return this.removeLower(this.resolve(written), layer);
    if (written === '') return;
    const file = this.placeOf(written);
    const existing = this.items.get(file);
    if (type === 'whiteout') return existing?.layer === layer ? this.removeLower(file, layer) : this.remove(file);
    if (type === 'directory' && existing?.children) return this.makeFolder(file, layer);
    if (type === 'link' && this.placeOf(linkTo) === file) return;
    await this.remove(file);
    if (type === 'special') return;
    if (type === 'directory') return this.makeFolder(file, layer);

    this.makeFolder(path.dirname(file), layer);
    const original = type === 'link' ? this.items.get(this.placeOf(linkTo)) : undefined;
    const target = type === 'symlink' ? linkTo : original?.linkTo;
    if (target !== undefined) {
      symlinkSync(target, this.root + file);
      this.add(file, { layer, linkTo: target });
    } else if (type === 'file') {
      await writeFile(this.root + file, body, { flag: 'wx', mode: executable ? 0o755 : 0o644 });
      this.add(file, { layer, size });
    } else if (original?.size !== undefined) {
      linkSync(this.root + this.placeOf(linkTo), this.root + file);
      this.add(file, { layer, size: original.size });
    }
  }

  private resolve(file: string): string {
    const real = resolveLinks(file, (link) => this.items.get(link)?.linkTo);
    if (real === null) throw new Error('its links form a loop');
    return real;
  }

  /** Follows every link but the last. */
  private placeOf(file: string): string {
    return path.join(this.resolve(path.dirname(file)), path.basename(file));
  }

  private add(file: string, item: Item): void {
    this.items.set(file, item);
    this.items.get(path.dirname(file))?.children?.add(file);
  }

  private makeFolder(folder: string, layer: number): void {
    const existing = this.items.get(folder);
    if (existing && !existing.children) throw new Error('it puts a file beneath another file');
    if (existing?.layer === layer || folder === '/') return;
    this.makeFolder(path.dirname(folder), layer);
    if (!existing) mkdirSync(this.root + folder);
    this.add(folder, { layer, children: existing?.children ?? new Set() });
  }

  private async remove(file: string): Promise<void> {
    if (!this.items.has(file)) return;
    await rm(this.root + file, { recursive: true });
    this.items.get(path.dirname(file))?.children?.delete(file);
    const gone = [file];
    for (const each of gone) {
      for (const child of this.items.get(each)?.children ?? []) gone.push(child);
      this.items.delete(each);
    }
  }

  /** A whiteout hides only what lower layers put there, wherever it stands in its own. */
  private async removeLower(folder: string, layer: number): Promise<void> {
    for (const child of this.items.get(folder)?.children ?? []) {
      await (this.items.get(child)?.layer === layer ? this.removeLower(child, layer) : this.remove(child));
    }
  }
}

/** Unpacks an image into an empty folder, and lists the regular files that remain. */
export async function unpackImage(image: PulledImage, root: string, options: CollectOptions): Promise<ContentFile[]> {
  const unpacker = new Unpacker(root);
  await readLayers(image, 'lowest-first', options, (entry) => unpacker.apply(entry));
  return [...unpacker.items]
    .flatMap(([file, { size }]) => (size === undefined ? [] : [{ path: file.slice(1), size }]))
    .sort(byPath);
}
