import { once } from 'node:events';
import { connect, isIP, type Socket } from 'node:net';
import { addressRefusal } from '@/lib/platform/http/address';
import { guardedLookup } from '@/lib/platform/http/guarded-route';
import { explainNetworkError } from '@/lib/platform/http/outbound-error';
import { withDeadline } from '@/lib/platform/wait';
import { headlineOf } from '../message';
import type { SettingsOf } from '../schemas';
import { SEND_TIMEOUT_MS, SendError, type Parcel } from './parcel';

function explain(error: unknown, host: string): Error {
  const { code, responseCode = 0, command } = error as { code?: string; responseCode?: number; command?: string };
  if (code === 'EAUTH') return new SendError(`${host} refused the sign-in. Check the user name and password.`);
  if (code === 'ETLS') return new SendError(`${host} did not start TLS. Check the port and the security setting.`);
  if (!responseCode) return explainNetworkError(error, host);
  const refused = command === 'RCPT TO' ? 'the recipients' : command === 'DATA' ? 'the message' : null;
  return new SendError(`${host} refused ${refused ?? 'the sender'} with code ${responseCode}.`, {
    isFinal: refused !== null && responseCode >= 550,
  });
}

async function converse(socket: Socket, settings: SettingsOf<'email'>, parcel: Parcel): Promise<void> {
  const { host, port, security, username: user, password: pass, from, to } = settings;
  const { id, message, link, recipient } = parcel;
  const [{ createTransport }] = await Promise.all([import('nodemailer'), once(socket, 'connect')]);
  const transport = createTransport({
    ...{ host, port, connection: socket, auth: user ? { user, pass } : undefined },
    ...{ secure: security === 'tls', requireTLS: security === 'starttls', ignoreTLS: security === 'none' },
  });
  await transport.sendMail({
    from: { name: 'Gatehouse', address: from },
    to: recipient ?? to,
    subject: `[Gatehouse] ${headlineOf(message)}`,
    text: [...message.lines, '', link].join('\n'),
    messageId: `<${id}@${from.split('@').at(-1)}>`,
    headers: { 'Auto-Submitted': 'auto-generated' },
  });
}

/** The socket is opened here, so that the address guard and one deadline cover the whole exchange. */
export async function sendEmail(settings: SettingsOf<'email'>, parcel: Parcel, allowedRanges: string[]): Promise<void> {
  const { host, port } = settings;
  const refusal = isIP(host) ? addressRefusal(host, host, allowedRanges) : null;
  if (refusal) throw new SendError(refusal);

  const socket = connect({ host, port, lookup: guardedLookup({ allowedRanges }), autoSelectFamily: true });
  const broken = new Promise<never>((_, reject) => socket.on('error', reject));
  const tooSlow = (): Error => new SendError(`${host} did not take the message within ${SEND_TIMEOUT_MS / 1000} s.`);
  try {
    await withDeadline(Promise.race([converse(socket, settings, parcel), broken]), SEND_TIMEOUT_MS, tooSlow);
  } catch (error) {
    throw error instanceof SendError ? error : explain(error, host);
  } finally {
    socket.destroy();
  }
}
