export interface ContentFile {
  /** From the root, with forward slashes. Never leads out of it. */
  path: string;
  size: number;
}

/** A server's own files as they were published or written, without its installed dependencies. None has run. */
export interface Contents {
  /** Regular files, in path order. Links are never followed. */
  files: ContentFile[];
  /** What is there but cannot be read, and why. */
  omitted: { path: string; reason: string }[];
  /** Only for a path in `files`. */
  read(path: string): Promise<Buffer>;
  /** Where the files lie, when that is somebody's working folder and not something published. */
  workingFolder?: string;
  /** The Git directory of a checkout or a fetched repository, and the commit that the files are of. */
  git?: {
    /** Its config is hostile: never point git at it. */
    directory: string;
    commit: string | null;
    /** Where the files lie in the repository: empty, or a folder and a slash. */
    prefix?: string;
  };
}
