import type { Credentials } from '@/lib/audit/model/launch';
import { secretValues } from './secret-values';

const MARK = '[redacted]';
/** Anything shorter could be part of an innocent word, so it is matched only when it stands alone. */
const DISTINCTIVE_LENGTH = 8;

export interface Redactor {
  /** For a catalogue, where a false match would change what is audited. Its depth is already bounded. */
  json<T>(value: T): T;
  /** For messages, where hiding too much costs little. */
  text(message: string): string;
}

export function redactorFor(credentials: Credentials): Redactor {
  const { certain, possible } = secretValues(credentials);
  const hide = replacer(certain);
  const walk = (value: unknown): unknown => {
    if (typeof value === 'string') return hide(value);
    if (typeof value === 'number') return certain.includes(String(value)) ? MARK : value;
    if (Array.isArray(value)) return value.map(walk);
    if (value === null || typeof value !== 'object') return value;
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [hide(key), walk(member)]));
  };
  return {
    json: <T>(value: T) => (certain.length > 0 ? (walk(value) as T) : value),
    text: (message) => replacer([...certain, ...possible])(message),
  };
}

function replacer(secrets: string[]): (text: string) => string {
  const forms = [...new Set(secrets.flatMap(encodingsOf))].sort((a, b) => b.length - a.length);
  const patterns = forms.map((form) =>
    form.length >= DISTINCTIVE_LENGTH
      ? form
      : new RegExp(`(?<![A-Za-z\\d])${form.replace(/[^\w\s]/g, '\\$&')}(?![A-Za-z\\d])`, 'g'),
  );
  return (text) => patterns.reduce<string>((redacted, pattern) => redacted.replaceAll(pattern, MARK), text);
}

function encodingsOf(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const percent = encodeURIComponent(bytes.toString());
  const json = JSON.stringify(secret).slice(1, -1);
  const base64 = [bytes.toString('base64'), ...[0, 1, 2].map((offset) => base64Core(bytes, offset))];
  const encoded = [
    percent,
    percent.replace(/%../g, (escape) => escape.toLowerCase()),
    encodeURI(bytes.toString()),
    new URLSearchParams({ v: secret }).toString().slice(2),
    json,
    json.replaceAll('/', '\\/'),
    secret.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('"', '&quot;'),
    bytes.toString('hex'),
    bytes.toString('hex').toUpperCase(),
    ...base64,
    ...base64.map((form) => form.replaceAll('+', '-').replaceAll('/', '_')),
  ];
  return [secret, ...encoded.filter((form) => form.length >= DISTINCTIVE_LENGTH)];
}

/** The characters that the secret alone decides, when it starts `offset` bytes into a group of longer base64 text. */
function base64Core(bytes: Buffer, offset: number): string {
  const encoded = Buffer.concat([Buffer.alloc(offset), bytes]).toString('base64');
  return encoded.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
}
