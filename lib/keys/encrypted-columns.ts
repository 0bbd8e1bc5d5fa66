import { channelContext } from '@/lib/alerts/channel-settings';
import { attemptContext } from '@/lib/connections/browser-sign-in';
import { connectionContext } from '@/lib/connections/sealed';
import { evidenceContext } from '@/lib/evidence/store-evidence';
import { heldContext } from '@/lib/gateway/held/payload';
import { credentialContext } from '@/lib/inventory/credentials';
import type { Prisma } from '@/lib/platform/db';
import { SIGNING_KEY_CONTEXT } from '@/lib/platform/signing-key';
import { registryContext } from '@/lib/registries/credential';
import { streamContext } from '@/lib/streams/stream-settings';
import { tokenContext } from '@/lib/synthetic/edit-task-files';
import { lastingContext } from './lasting-secrets';

export interface EncryptedColumn {
  table: Prisma.ModelName;
  column: string;
  /** SQL for what the context needs and the row, `t`, does not hold. */
  joined?: string;
  context(row: never): string;
}

type Row<Table extends Prisma.ModelName> = Prisma.TypeMap['model'][Table]['payload']['scalars'];

function encrypted<Table extends Prisma.ModelName, Joined = unknown>(
  table: Table,
  context: (row: Row<Table> & Joined) => string,
  { column = 'ciphertext', joined }: { column?: string; joined?: string } = {},
): EncryptedColumn {
  return { table, column, joined, context };
}

/** Everything that a rotation encrypts again. A test holds this list to the schema. */
export const ENCRYPTED_COLUMNS = [
  encrypted('LastingSecret', ({ purpose }) => lastingContext(purpose)),
  encrypted<'Credential', { serverId: string }>('Credential', (row) => credentialContext(row, row), {
    joined: '(SELECT "serverId" FROM "Revision" WHERE id = t."revisionId")',
  }),
  encrypted('Connection', connectionContext),
  encrypted('SignInAttempt', attemptContext),
  encrypted('AlertChannel', ({ id }) => channelContext(id)),
  encrypted('Registry', ({ id }) => registryContext(id)),
  encrypted('Stream', ({ id }) => streamContext(id)),
  encrypted('SigningKey', () => SIGNING_KEY_CONTEXT),
  encrypted('HeldPayload', ({ heldCallId }) => heldContext(heldCallId)),
  encrypted('TaskFile', ({ id }) => tokenContext(id), { column: 'tokenCiphertext' }),
  encrypted('Evidence', ({ id }) => evidenceContext(id)),
];
