import { z } from 'zod';
import { tryJson } from '@/lib/audit/snapshot/json';
import { AppError } from '@/lib/platform/errors';
import type { PublicKey } from '@/lib/platform/signature';
import type { Contents, PackDecision } from '../contents';
import { FILES, isGenuineEntry, isGenuineManifest, manifestSchema, VERSION, type Manifest } from '../format';
import type { Problem } from './problem';
import { readPack, type ReadFile } from './read-pack';
import { recheck, type Rechecked } from './recheck';

export interface PackVerification {
  intact: boolean;
  /** The fingerprint of the key that it was checked with. */
  key: string;
  /** Null unless the pack is intact: an altered one says nothing that can be believed. */
  decision: (PackDecision & Pick<Contents, 'server' | 'sampleData' | 'exported' | 'caveats'>) | null;
  files: number;
  rechecked: Rechecked;
  problems: Problem[];
  unlistedProblems: number;
  ignored: string[];
}

const MAX_PROBLEMS = 100;
const SEAL: string[] = [FILES.manifest, FILES.signature];

function documentOf<Value>(file: ReadFile | undefined, schema: z.ZodType<Value>): Value | undefined {
  return schema.safeParse(tryJson(file?.bytes?.toString() ?? '')).data;
}

function sealProblems(files: Map<string, ReadFile>, manifest: Manifest | undefined, key: PublicKey): Problem[] {
  const missing = SEAL.filter((path) => !files.has(path));
  if (missing.length > 0) {
    return missing.map((path) => ({ kind: 'removed', path, message: 'Without it, nothing vouches for the pack.' }));
  }
  const [text, signature] = SEAL.map((path) => files.get(path)?.bytes);
  if (text && signature && isGenuineManifest(key, text, signature)) {
    if (manifest) return [];
    throw new AppError('invalid', `This pack is signed, but its format is newer than ${VERSION}. Upgrade Gatehouse.`);
  }
  const message =
    manifest && manifest.key !== key.fingerprint
      ? `It names another key, ${manifest.key.slice(0, 71)}. The pack was signed again, or is from another installation.`
      : `It does not fit ${FILES.signature}, so one of the two was altered.`;
  return [{ kind: 'signature', path: FILES.manifest, message }];
}

function fileProblems(files: Map<string, ReadFile>, manifest: Manifest, key: PublicKey): Problem[] {
  const listed = new Set([...SEAL, ...manifest.files.map(({ path }) => path)]);
  const changed = manifest.files.flatMap((entry): Problem | [] => {
    const { path } = entry;
    const file = files.get(path);
    if (!file) return { kind: 'removed', path, message: 'The manifest lists it, but it is missing.' };
    if (file.hash === null) return { kind: 'altered', path, message: 'It is damaged, and cannot be unpacked.' };
    if (file.hash !== entry.hash) return { kind: 'altered', path, message: 'Its content is not what was signed.' };
    // Under another key every entry would fail, which says no more than the manifest's signature does.
    if (manifest.key !== key.fingerprint || isGenuineEntry(key, manifest.id, entry)) return [];
    return { kind: 'altered', path, message: 'It fits the manifest, but its entry there is not what was signed.' };
  });
  const added = [...files.keys()]
    .filter((path) => !listed.has(path))
    .map((path): Problem => ({ kind: 'added', path, message: 'The manifest does not list it.' }));
  return [...changed, ...added];
}

/** Trusts `key` alone. Throws for what is no pack, or is past the limits. */
export async function verifyPack(source: string, key: PublicKey): Promise<PackVerification> {
  const pack = await readPack(source);
  const files = new Map<string, ReadFile>();
  const duplicates: Problem[] = [];
  for (const file of pack.files) {
    const { path } = file;
    if (files.has(path)) duplicates.push({ kind: 'duplicate', path, message: 'The archive holds it twice.' });
    files.set(path, file);
  }

  const manifest = documentOf(files.get(FILES.manifest), manifestSchema);
  const decision = documentOf(files.get(FILES.decision), z.looseObject({ snapshotDigest: z.string().nullable() }));
  const outer = [...sealProblems(files, manifest, key), ...(manifest ? fileProblems(files, manifest, key) : [])];
  const { rechecked, problems: inner } = recheck(files, decision?.snapshotDigest);
  // Within a document it adds which part changed. Of an evidence file there is no more to say.
  const named = new Set(outer.map(({ path }) => path).filter((path) => path.startsWith('evidence/')));
  const problems = [...outer, ...duplicates, ...pack.problems, ...inner.filter(({ path }) => !named.has(path))];

  const intact = problems.length === 0;
  return {
    ...{ intact, key: key.fingerprint, files: files.size, rechecked, ignored: pack.ignored },
    decision: intact ? ((decision ?? null) as PackVerification['decision']) : null,
    problems: problems.slice(0, MAX_PROBLEMS),
    unlistedProblems: Math.max(0, problems.length - MAX_PROBLEMS),
  };
}
