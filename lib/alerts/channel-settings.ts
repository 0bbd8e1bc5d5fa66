import type { AlertChannel } from '@/lib/platform/db';
import { decrypt, encrypt } from '@/lib/platform/encryption';
import { AppError } from '@/lib/platform/errors';
import { isConfidential, literalAddressRefusal } from '@/lib/platform/http/address';
import type { ChannelSettings } from './schemas';

export const channelContext = (id: string): string => `alert-channel:${id}`;

export function openSettings({ id, ciphertext }: Pick<AlertChannel, 'id' | 'ciphertext'>): ChannelSettings {
  return JSON.parse(decrypt(ciphertext, channelContext(id)).toString());
}

/** A path or a query often is the secret, so of an address only the origin is shown. */
function shownOf(settings: ChannelSettings): Record<string, string> {
  if (settings.kind !== 'email') return { target: new URL(settings.url).origin };
  const { host, port, security, username = '', from, to } = settings;
  return { target: `${host}:${port}`, host, port: String(port), security, username, from, to: to.join(', ') };
}

export function sealSettings(
  id: string,
  settings: ChannelSettings,
): { shown: Record<string, string>; ciphertext: Uint8Array<ArrayBuffer> } {
  return { shown: shownOf(settings), ciphertext: encrypt(JSON.stringify(settings), channelContext(id)) };
}

/** A mail server as a web address with the same host and protection, so that both are judged alike. */
function addressOf(settings: ChannelSettings): string {
  if (settings.kind !== 'email') return settings.url;
  const host = settings.host.includes(':') ? `[${settings.host}]` : settings.host;
  return `${settings.security === 'none' ? 'http' : 'https'}://${host}`;
}

function sendsSecret(settings: ChannelSettings): boolean {
  if (settings.kind === 'email') return settings.password !== undefined;
  return settings.kind === 'alertmanager' ? settings.authorization !== undefined : settings.kind !== 'webhook';
}

/** Why these settings cannot be used, or null. A name is judged each time that it is reached. */
function refusalOf(settings: ChannelSettings, allowedRanges: string[]): string | null {
  const address = addressOf(settings);
  if (!URL.canParse(address)) return 'That is not a host’s name or address. Check its spelling.';
  if (settings.kind === 'email' && !settings.username !== !settings.password) {
    return 'Give both a user name and a password, or neither.';
  }
  if (sendsSecret(settings) && !isConfidential(new URL(address))) {
    return `This would send a secret in the clear. Use ${settings.kind === 'email' ? 'STARTTLS or TLS' : 'https'}.`;
  }
  return literalAddressRefusal(address, allowedRanges);
}

export function checkSettings(settings: ChannelSettings, allowedRanges: string[]): void {
  const refusal = refusalOf(settings, allowedRanges);
  if (refusal) throw new AppError('invalid', refusal);
}
