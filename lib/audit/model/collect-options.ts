export interface CollectOptions {
  /** Where installed packages are kept between audits. */
  cacheDir: string;
  /** The deadline for a server to answer. Installing has its own. */
  timeoutMs: number;
  /** CIDR ranges of loopback and private addresses that may be reached. Link-local ones never are. */
  allowedRanges: readonly string[];
  /** Folders that local commands and paths must lie in, or 'any' for a person's own command line. */
  allowedRoots: readonly string[] | 'any';
  /** Folders that no server may ever see, such as the data folder. */
  hiddenPaths: readonly string[];
  /** Picks the wording of fixes: a flag to pass, or a page to open. */
  surface: 'cli' | 'portal';
  /** The version and lockfile of an earlier snapshot, to reinstall exactly. */
  pin?: { version: string; lockfile: string; resolvedAsOf?: string } | null;
  /** The commit that a Git source's ref stood for in an earlier snapshot. */
  pinnedCommit?: string;
  /** Hosts that a local server may really reach while it is listed, and only then. A person has authorised them. */
  listingHosts?: readonly string[];
  /** Tests a local server again, though a result of the last day stands. */
  retest?: boolean;
  onProgress?: (step: string) => void;
  signal?: AbortSignal;
}
