import { classifyAddress, hostOf, literalAddresses } from '@/lib/platform/http/address';

export interface Destination {
  /** In lower case and Punycode, with an IP address in its usual form. */
  host: string;
  /** Empty for the scheme's own. */
  port: string;
  mailbox: string | null;
}

const MAX_LENGTH = 8192;
const INTERNAL_NAME = /(?:^|\.)(?:localhost|localdomain|local|internal|intranet|lan|corp|svc|home\.arpa)$/;
const WITH_SCHEME = /^(?:[a-z][a-z\d+.-]*:)+\/\//i;
const WEB_SCHEME = /^(?:https?|wss?|ftp):/i;
const MAILBOX = /^([\w.+'=#&-]+)@([^\s@/\\:?#%<>]+)$/;

/** As browsers read it, whatever the scheme, so that 0x7f.1 is an address under any. */
function placeOf(authority: string, scheme = 'gatehouse'): Destination | null {
  const address = `http://${/^[\da-f]*:[\da-f]*:[\da-f:.]*$/i.test(authority) ? `[${authority}]` : authority}`;
  if (!URL.canParse(address)) return null;
  const port = /:0*(\d+)$/.exec(address.slice(7))?.[1] ?? '';
  const usual = { http: '80', ws: '80', https: '443', wss: '443' }[scheme.toLowerCase()];
  return { host: hostOf(new URL(address)).replace(/\.$/, ''), port: port === usual ? '' : port, mailbox: null };
}

function mailboxesIn(list: string): Destination[] | null {
  const found = list.split(/[,;]/).map((entry) => {
    const [, name, domain = ''] = MAILBOX.exec(/^[^<>@]*<([^<>]*)>$/.exec(entry.trim())?.[1] ?? entry.trim()) ?? [];
    const place = placeOf(domain);
    return place && { ...place, mailbox: `${name?.toLowerCase()}@${place.host}` };
  });
  return found.every((place) => place !== null) ? found : null;
}

function mailtoIn(text: string): Destination[] | null {
  const [to = '', ...query] = text.slice('mailto:'.length).split('?');
  const copies = [...new URLSearchParams(query.join('?'))].filter(([name]) => !/^(?:subject|body)$/i.test(name));
  return mailboxesIn([to, ...copies.map(([, list]) => list)].filter(Boolean).join().replace(/%40/g, '@'));
}

/** Where a URL, a host or a list of mail addresses leads. Null when it is none, or clients would disagree. */
export function destinationsOf(text: string): Destination[] | null {
  if (text.length > MAX_LENGTH || /\p{Cc}/u.test(text)) return null;
  if (/^mailto:/i.test(text)) return mailtoIn(text);
  const prefix = WITH_SCHEME.exec(text)?.[0] ?? '';
  if (!prefix && text.includes('@')) return mailboxesIn(text);
  const [authority = ''] = text.slice(prefix.length).split(/[/?#]/);
  const isAmbiguous = /[\s\\@%,;ßς\u200c\u200d]|:$/.test(authority) || /\s\S*:\/\//.test(text);
  const place = isAmbiguous || /^file:/i.test(prefix) ? null : placeOf(authority, prefix.slice(0, -3));
  return place && [place];
}

/** Every host that some client could take a text to name. */
export function possibleHostsOf(text: string): { host: string; isUrl: boolean }[] {
  const tidy = text.replace(/[\t\r\n]|^[\s\p{Cc}]+/gu, '').replace(/^view-source:/i, '');
  const prefix = WEB_SCHEME.test(tidy) ? /^\w+:[/\\]*/.exec(tidy)?.[0] : WITH_SCHEME.exec(tidy)?.[0];
  const rest = prefix ? tidy.slice(prefix.length) : tidy.replace(/^\/\//, '');
  return [/[/?#\\]/, /[/?#]/].flatMap((end) => {
    const authority = rest.split(end, 1)[0] ?? '';
    const host = authority.slice(authority.lastIndexOf('@') + 1).trim();
    // A small number is an id or a version far more often than an address.
    const place = !prefix && /^\d{1,7}$/.test(host) ? null : placeOf(host);
    return place ? [{ host: place.host, isUrl: WEB_SCHEME.test(tidy) }] : [];
  });
}

/** By its spelling alone. In a web address, a name with no dot is one on the local network. */
export function isInternal(host: string, isUrl: boolean): boolean {
  const addresses = literalAddresses(host);
  if (addresses.length > 0) return addresses.some((address) => classifyAddress(address) !== 'public');
  return host.includes('.') ? INTERNAL_NAME.test(host) : isUrl;
}

/** An entry is a host, a host and port, `*.` and a domain, a mail address, or `*` for any public host. */
export function parseEntry(entry: string): (Destination & { below: boolean }) | null {
  const named = entry.replace(/^\*\./, '');
  const [place, ...more] = /[/?*]/.test(named) ? [] : (destinationsOf(named) ?? []);
  return place && more.length === 0 ? { ...place, below: entry.startsWith('*.') } : null;
}

function isListed({ host, port, mailbox }: Destination, entry: string): boolean {
  if (entry === '*') return !isInternal(host, true);
  const listed = parseEntry(entry);
  if (!listed || (listed.mailbox && listed.mailbox !== mailbox)) return false;
  const samePort = listed.port === port || (port === '' && ['80', '443'].includes(listed.port));
  return samePort && (listed.below ? host.endsWith(`.${listed.host}`) : host === listed.host);
}

export function isAllowedDestination(text: string, entries: readonly string[]): boolean {
  return destinationsOf(text)?.every((place) => entries.some((entry) => isListed(place, entry))) ?? false;
}
