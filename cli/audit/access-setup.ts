import { endpointOf } from '@/lib/audit/collect/mcp/endpoint';
import { findProvider } from '@/lib/audit/collect/oauth/find-provider';
import { type Grant, type GrantStore, memoryStore, type Provider } from '@/lib/audit/collect/oauth/grant';
import type { OAuthOptions } from '@/lib/audit/collect/oauth/http';
import { signInAsClient } from '@/lib/audit/collect/oauth/sign-in';
import { signedInIdentity } from '@/lib/audit/collect/oauth/signed-in-identity';
import { staticIdentity } from '@/lib/audit/collect/oauth/static-identity';
import type { TestIdentity } from '@/lib/audit/collect/oauth/test-identity';
import { NO_ACCESS_SETUP } from '@/lib/audit/model/access-setup';
import { isReachedByUrl } from '@/lib/audit/model/launch';
import { AppError, messageOf } from '@/lib/platform/errors';
import { type AccessFile, type ClientCredentials, readAccessFile } from './access-file';
import { EVERY_RANGE } from './collect-options';
import { withHeaders } from './extras';
import type { Target } from './targets';

function addressOf({ subject: { settings } }: Target): string | null {
  return isReachedByUrl(settings.source) ? settings.source.url : null;
}

/** Signs in at first use, so that one failed sign-in leaves the rest of the audit standing. */
function lazyStore(signIn: () => Promise<Grant>): GrantStore {
  let opening: Promise<GrantStore> | undefined;
  const open = () => (opening ??= signIn().then(memoryStore));
  return { read: async () => (await open()).read(), update: async (change) => (await open()).update(change) };
}

async function withSignIns(target: Target, address: string, file: AccessFile, timeoutMs: number): Promise<Target> {
  const { identities: listed, client: own, ...setup } = file;
  const options: OAuthOptions = { allowedRanges: EVERY_RANGE, timeoutMs, surface: 'cli' };
  const { url } = endpointOf(address, target.subject.credentials, 'cli');
  const providers = new Map<string, Promise<Provider>>();

  async function signIn({ issuer, id, secret, scopes }: ClientCredentials): Promise<Grant> {
    const finding = providers.get(issuer) ?? findProvider(url, options, issuer);
    providers.set(issuer, finding);
    return signInAsClient({ provider: await finding, client: { id, secret }, scopes }, options);
  }

  const identities = listed.map(({ client, headers = {}, badTokens, ...who }): TestIdentity => {
    if (!client) return staticIdentity(who, headers, badTokens);
    const store = lazyStore(() => signIn(client));
    return {
      ...signedInIdentity(who, store, url, options),
      revocationCost: async () => 'token',
      reuseRefreshToken: undefined,
    };
  });
  if (!own) return { ...target, access: { setup, identities } };
  const { token, scopes } = await signIn(own).catch((error: unknown) => {
    throw new AppError('invalid', `Cannot sign in with the access file’s client. ${messageOf(error)}`);
  });
  const subject = withHeaders(target.subject, { Authorization: `Bearer ${token.value}` });
  return { ...target, subject, access: { setup, identities, grantedScopes: scopes } };
}

/** Gives the servers what `--public` and `--access` say. */
export async function applyAccess(
  targets: Target[],
  flags: { public?: boolean; access?: string },
  timeoutMs: number,
): Promise<Target[]> {
  const read = flags.access === undefined ? { ...NO_ACCESS_SETUP, identities: [] } : await readAccessFile(flags.access);
  const file: AccessFile = { ...read, isPublic: read.isPublic || flags.public === true };
  const { identities, client, ...setup } = file;
  const hasSecrets = identities.length > 0 || client !== undefined;
  const hosted = targets.filter((target) => addressOf(target) !== null).length;
  if (hasSecrets && hosted !== 1) {
    const message = `The access file’s credentials are for one hosted server, and the targets name ${hosted}. Give that server’s URL as the target.`;
    throw new AppError('invalid', message);
  }
  return Promise.all(
    targets.map(async (target) => {
      const address = hasSecrets ? addressOf(target) : null;
      return address ? withSignIns(target, address, file, timeoutMs) : { ...target, access: { setup, identities: [] } };
    }),
  );
}
