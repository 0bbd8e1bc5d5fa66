import { checkServerIdentity, type PeerCertificate } from 'node:tls';
import type { Boundary, Tls } from '@/lib/audit/model/boundary';
import type { Unobserved } from '@/lib/audit/model/unobserved';
import { DAY, now } from '@/lib/platform/clock';
import { createHttpClient, type HttpClientOptions } from '@/lib/platform/http/client';
import type { TlsOptions } from '@/lib/platform/http/guarded-route';
import { OutboundError } from '@/lib/platform/http/outbound-error';
import { discard } from './wire';

const OLD_VERSIONS: TlsOptions = { minVersion: 'TLSv1', maxVersion: 'TLSv1.1', ciphers: 'DEFAULT:@SECLEVEL=0' };
const WARNING_MS = 14 * DAY;
const FAULTS: [RegExp, Tls['fault']][] = [
  [/CERT_HAS_EXPIRED|CERT_NOT_YET_VALID/, 'expired'],
  [/ALTNAME/, 'wrong-name'],
  [/SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)|CERT_(UNTRUSTED|REVOKED|SIGNATURE)|INVALID_CA/, 'untrusted'],
];

interface Handshake {
  certificate?: PeerCertificate;
  error?: OutboundError;
}

/** Sends no credential and no path. */
async function shakeHands(url: URL, options: HttpClientOptions, versions: TlsOptions, signal?: AbortSignal) {
  const seen: Handshake = {};
  const check: TlsOptions['checkServerIdentity'] = (host, certificate) => {
    const mismatch = checkServerIdentity(host, certificate);
    if (!mismatch) seen.certificate = certificate;
    return mismatch;
  };
  const tls = { ...options.tls, ...versions, checkServerIdentity: check };
  const http = createHttpClient({ ...options, keepsRedirects: true, tls });
  try {
    await discard(await http.fetch(url.origin, { method: 'HEAD', signal }));
  } catch (error) {
    if (!(error instanceof OutboundError)) throw error;
    seen.error = error;
  } finally {
    await http.close();
  }
  return seen;
}

/** A certificate that lives for days is always near its end, so the warning shrinks with its life. */
function nearEndOf({ valid_from, valid_to }: PeerCertificate): string | null {
  const [start, end] = [Date.parse(valid_from), Date.parse(valid_to)];
  const isNear = end - now().getTime() < Math.min(WARNING_MS, (end - start) / 6);
  return isNear ? new Date(end).toISOString().slice(0, 10) : null;
}

export async function probeTls(
  url: URL,
  network: Boundary['network'],
  options: HttpClientOptions,
  signal?: AbortSignal,
): Promise<Omit<Tls, 'carriesCredential'> | Unobserved> {
  const sound = { fault: null, expiresOn: null, acceptsOldVersions: false };
  if (url.protocol === 'http:') {
    return network === 'loopback' ? { notApplicable: 'Loopback needs no TLS.' } : { ...sound, fault: 'plain-http' };
  }
  const { certificate, error } = await shakeHands(url, options, {}, signal);
  const fault = FAULTS.find(([pattern]) => pattern.test(error?.code ?? ''))?.[1];
  if (fault) return { ...sound, fault };
  const unreached = { skipped: error?.message ?? 'Its certificate could not be read.' };
  if (!certificate && !/^(ERR_SSL|EPROTO)/.test(error?.code ?? '')) return unreached;
  const acceptsOldVersions = (await shakeHands(url, options, OLD_VERSIONS, signal)).certificate !== undefined;
  if (certificate) return { ...sound, expiresOn: nearEndOf(certificate), acceptsOldVersions };
  return acceptsOldVersions ? { ...sound, fault: 'only-old-versions', acceptsOldVersions } : unreached;
}
