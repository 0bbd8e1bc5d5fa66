import type { Credentials, ExposedSecret, Settings } from './launch';

/** What a server lists, exactly as sent: an entry may be any JSON, and unknown fields are kept. */
export interface Catalogue {
  tools: unknown[];
  prompts: unknown[];
  resources: unknown[];
  resourceTemplates: unknown[];
  instructions: string | null;
  /** Name, version and the like. Scanned, but outside the digest. */
  serverInfo: unknown;
  /** Only of an A2A agent, whose skills then stand in `tools`. */
  card?: Record<string, unknown>;
}

export const ARTIFACT_TYPES = ['npm', 'pypi', 'files', 'git', 'oci'] as const;

export interface Artifact {
  type: (typeof ARTIFACT_TYPES)[number];
  name: string;
  version: string | null;
  /** The package's integrity string, a hash over a local server's files, a commit or an image's digest. */
  hash: string;
  /** The resolved dependency tree, with no registry address in it. Later audits reinstall it exactly. */
  lockfile: string | null;
  /** The release day, when today's dependencies broke the server and that day's were taken. Outside the digest. */
  resolvedAsOf?: string;
}

export interface Listing {
  origin: 'live' | 'saved';
  protocolVersion: string | null;
  transport: 'stdio' | 'streamable-http' | 'sse' | null;
  clientCapabilities: string[];
  /** Who listed it: "anonymous", or the names of the headers sent. */
  identity: string;
  /** False when a list was cut short. A partial list proves no removal. */
  complete: boolean;
}

export interface SnapshotContent {
  settings: Settings;
  artifact: Artifact | null;
  catalogue: Catalogue;
  listing: Listing;
}

/** Immutable. Stored as JSON bytes, so its shape changes only by adding optional fields. */
export interface Snapshot extends SnapshotContent {
  digest: string;
  digestVersion: 1;
  /** One hash per part. Snapshots are compared on the parts that both have, so a later part voids no approval. */
  parts: Record<string, string>;
  tools: { name: string; hash: string }[];
}

/** One server to audit, whether from the command line, a file or the inventory. */
export interface AuditSubject {
  name: string;
  settings: Settings;
  credentials: Credentials;
  exposedSecrets: ExposedSecret[];
  /** Stands in for a live listing. With `artifactHash`, only while the artifact still has that hash. */
  savedCatalogue: { catalogue: Catalogue; artifactHash: string | null } | null;
}

export const FAILURE_CODES = [
  'unreachable',
  'needs-credentials',
  'address-refused',
  'timeout',
  'too-large',
  'exited',
  'protocol',
  'partial-list',
  'install-failed',
  'no-sandbox',
  'path-refused',
  'unsupported',
] as const;

export interface CollectionFailure {
  code: (typeof FAILURE_CODES)[number];
  /** The cause and the fix. Redacted, bounded, and may quote the server's error output. */
  message: string;
}

/** A snapshot, a failure, or both when a list was cut short. */
export interface Collection {
  snapshot: Snapshot | null;
  failure: CollectionFailure | null;
}
