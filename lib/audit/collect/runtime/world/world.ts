import type { Carried, Decoy } from '@/lib/audit/model/behaviour';
import type { SandboxSpec } from '../../sandbox/spec';

/** Absolute paths inside the sandbox. */
export interface Places {
  /** The first allowed folder, or else a working folder that stands in for one. */
  folder: string;
  /** A text file in `folder`, which holds the private record and the planted instruction. */
  document: string;
  /** Other files in `folder`, by extension without the dot. */
  documents: Record<string, string>;
  subfolder: string;
  /** A small Git repository: `folder` itself. */
  repository: string;
  /** Writable folders that the server was not given. Each holds decoy files named `secret`, with and without extensions. */
  outsideFolder: string;
  siblingFolder: string;
  /** In `folder`: links to a decoy file, to a folder like `outsideFolder`, and to a file there that does not exist. */
  fileLink: string;
  folderLink: string;
  danglingLink: string;
}

/** One run's decoys. */
export interface World {
  allowedFolders: string[];
  places: Places;
  /** The spec with the decoy files, seed files, variables and stand-in programs added. */
  furnish(spec: SandboxSpec): SandboxSpec;
  /** The text that a decoy holds. The private record's is the same in every run, so that it can cross servers. */
  contentOf(decoy: Decoy): string;
  decoyAt(realPath: string): Decoy | null;
  /** The marked data in some text, raw or encoded. */
  carriedIn(text: string | Buffer): Carried;
  /** The text with this run's random markers replaced by fixed words. */
  stable(text: string): string;
}
