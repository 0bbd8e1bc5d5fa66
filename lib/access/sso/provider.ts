import * as oauth from 'oauth4webapi';
import { config, configuredSignIn } from '@/lib/platform/config';
import { messageOf } from '@/lib/platform/errors';
import { isConfidential } from '@/lib/platform/http/address';
import { createHttpClient } from '@/lib/platform/http/client';
import { rangesOf } from '@/lib/platform/http/own-ranges';
import { log } from '@/lib/platform/log';
import type { OidcSettings } from '@/lib/platform/sign-in-settings';
import { readSettings } from '@/lib/settings/read-settings';
import { isSsoRefused, SsoRefused } from './refusals';

export interface Provider {
  settings: OidcSettings;
  metadata: oauth.AuthorizationServer;
  client: oauth.Client;
  /** Sends oauth4webapi's requests through the guarded client. */
  through: oauth.HttpRequestOptions<string, URLSearchParams | undefined>;
}

const TIMEOUT_MS = 10_000;
const MAX_BYTES = 2 * 1024 ** 2;
const CLOCK_TOLERANCE_SECONDS = 60;

export const redirectUri = (): string => `${config().publicUrl}/api/sso/callback`;

export function privateUrl(address: string | undefined): URL {
  const url = new URL(address ?? 'about:missing');
  if (!isConfidential(url)) throw new Error(`An endpoint is missing or not https: ${url.href.slice(0, 200)}`);
  return url;
}

/** Not the error itself, whose cause may hold tokens. */
function causeOf(error: unknown): string {
  const { error: code, error_description: description, status } = error as Partial<oauth.ResponseBodyError>;
  return [messageOf(error), status, code, description].filter(Boolean).join(' · ').slice(0, 500);
}

/** Reads the provider's metadata afresh, so that its new keys and endpoints count at once. */
export async function withProvider<T>(work: (provider: Provider) => Promise<T>): Promise<T> {
  const { oidc: settings } = configuredSignIn();
  if (!settings) throw new SsoRefused('not-set-up');
  const issuer = new URL(settings.issuer);
  const http = createHttpClient({
    allowedRanges: [...(await readSettings()).allowedRanges, ...(await rangesOf(issuer))],
    allowHint: 'An admin can allow its range under Settings.',
    ...{ timeoutMs: TIMEOUT_MS, maxBytes: MAX_BYTES, keepsRedirects: true },
  });
  const through: Provider['through'] = {
    // `privateUrl` decides instead, because it also allows loopback.
    [oauth.allowInsecureRequests]: true,
    [oauth.customFetch]: (url, { method, headers, body }) =>
      http.fetch(privateUrl(url), { method, headers, body: body?.toString() }),
  };
  try {
    const metadata = await oauth.processDiscoveryResponse(issuer, await oauth.discoveryRequest(issuer, through));
    const client = { client_id: settings.clientId, [oauth.clockTolerance]: CLOCK_TOLERANCE_SECONDS };
    return await work({ settings, metadata, client, through });
  } catch (error) {
    if (isSsoRefused(error)) throw error;
    log.error(`Single sign-on at ${settings.issuer} failed: ${causeOf(error)}`);
    const declined = error instanceof oauth.AuthorizationResponseError && error.error === 'access_denied';
    throw new SsoRefused(declined ? 'declined' : 'provider-failed');
  } finally {
    await http.close();
  }
}
