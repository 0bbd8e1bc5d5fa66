import type { z } from 'zod';
import {
  isReachedByUrl,
  settingsSchema,
  type ExposedSecret,
  type Settings,
  type Source,
} from '@/lib/audit/model/launch';
import { refuse, type Draft } from './draft';
import { IMPORT_LIMITS, pastLimit } from './limits';
import { cleanLabel, NAME_LENGTH, nameFromSource } from './naming';
import type { ImportedServer } from './result';
import { takeFromArguments } from './secrets/arguments';
import { sortPairs } from './secrets/pairs';
import { takeFromSource } from './secrets/source';
import { hasClientReference } from './secrets/stand-ins';
import { Vault } from './secrets/vault';

const PLACES = { env: 'the variable', header: 'the header', argument: 'an argument, as', url: 'the URL, as' };

function exposureWarning({ location, name, kind }: ExposedSecret): string {
  return `A secret (${kind}) is written out in ${PLACES[location]} ${name}. Rotate it, and keep the new one in a secret store.`;
}

function referenceWarnings(source: Source): string[] {
  // A container's own flags are left alone: `-e NAME=${VALUE}` is how a variable is passed on.
  const words = Object.values({ ...source, runFlags: null }).flat();
  if (!words.some((word) => typeof word === 'string' && hasClientReference(word))) return [];
  const fix = isReachedByUrl(source) ? 'its value' : 'its value, or {work} for a disposable folder,';
  return [`The launch refers to a variable, which is kept as written. Put ${fix} in its place if the server needs it.`];
}

function checked(settings: z.input<typeof settingsSchema>): Settings {
  const parsed = settingsSchema.safeParse(settings);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  return refuse(`The launch does not fit in a record (${issue?.path.join('.')}: ${issue?.message}). Correct it.`);
}

/** A description keeps its lines, unless cleaning had to take more than those out of it. */
function withLineBreaks(cleaned: string | null, written: string): string | null {
  return written.length <= 2000 && cleaned === written.replace(/[ \n]+/g, ' ') ? written : cleaned;
}

/** Checks a draft and takes its secrets out. */
export function buildServer(draft: Draft): ImportedServer {
  const { env = [], headers = [], leftOut = [], catalogue, row } = draft;
  const written = JSON.stringify(draft.source);
  if (JSON.stringify([env, headers, leftOut]).length + written.length > IMPORT_LIMITS.launchLength) {
    throw pastLimit('launchLength');
  }
  if (Object.values(draft.source).flat().join().includes('\0')) refuse('The launch holds a NUL character. Remove it.');
  // Checked before the search for secrets, to bound its work, and after it, since a placeholder may be the longer.
  checked({ source: draft.source });

  const variables = sortPairs(env, 'env');
  const sent = sortPairs(headers, 'header');
  const known = [...variables.secrets, ...sent.secrets];
  const vault = new Vault(written);
  const source = takeFromSource(draft.source, vault, known);
  const inline = vault.inline;
  takeFromArguments(leftOut, vault);

  const exposedSecrets = [...variables.exposed, ...sent.exposed, ...vault.exposed];
  const secrets = [...known.map(({ value }) => value), ...Object.values(vault.inline)];
  const label = (text: string | null | undefined, length: number) => cleanLabel(text ?? '', length, secrets) || null;
  const warnings = [...exposedSecrets.map(exposureWarning), ...(draft.warnings ?? []), ...referenceWarnings(source)];
  return {
    name: label(draft.name, NAME_LENGTH) ?? label(nameFromSource(source), NAME_LENGTH) ?? 'server',
    settings: checked({ source, envNames: variables.names, headerNames: sent.names }),
    credentials: { env: variables.values, headers: sent.values, inline },
    exposedSecrets,
    savedCatalogue: catalogue ? { catalogue, artifactHash: null } : null,
    warnings: [...new Set(warnings.flatMap((warning) => label(warning, 1000) ?? []))],
    description: label(draft.description, 1000),
    publisher: label(draft.publisher, 200),
    ...(row && {
      description: withLineBreaks(label(draft.description, 2000), draft.description ?? ''),
      row: { number: row.number, owner: label(row.owner, 254), incidentContact: label(row.incidentContact, 500) },
    }),
  };
}
