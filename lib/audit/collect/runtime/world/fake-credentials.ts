import { SECRET_PLACEHOLDER, type Credentials, type Settings } from '@/lib/audit/model/launch';
import { placeholderFor } from '../../sandbox/launch-inputs';
import { isSecretName, looksRandom, secretValues } from '../../secrets/secret-values';
import { fakeToken, fakeTokenByName } from './fake-token';

export interface FakeCredentials {
  credentials: Credentials;
  /** The variables, headers and inline secrets that now hold a fake. */
  names: string[];
}

const SWITCH = /^(true|false|yes|no|on|off|none|auto|enabled|disabled|[01])$/i;
const PASSWORD_NAME = /pass|pwd|pin\b|secret|key$|token$/i;
const PATH = /^(\{work\}|~\/|\.\.?\/|\/[\w./ -]*\.[a-z]\w{0,5}$|\/(?:[a-z._-]{1,20}\/?){1,8}$)/;
const URL_PARTS = /^([a-z][\w+.:-]{0,40}:\/\/)(?:([^/\s]*)@)?([^/?#;\s]*)(.*)$/is;
const URL_PASSWORD = /(:\/\/[^:/@\s]{0,200}:)([^@\s]{1,500})(?=@)/g;
const FIELD = /([\w-]{1,64})("?\s{0,4}(?:=|:\s{0,4}"))([^&;"]+)/g;

/** Credentials that are safe to hand to a server whose tools will be called. Ordinary settings are kept. */
export function fakeCredentials(settings: Settings, real: Credentials): FakeCredentials {
  const names = new Set<string>();
  const secrets = secretValues(real).certain.toSorted((a, b) => b.length - a.length);
  const faked = (values: Record<string, string>, wanted: string[], areSecret: boolean): Record<string, string> => {
    const given = new Map(Object.entries(values).filter(([, value]) => value !== ''));
    const entries = [...new Set([...given.keys(), ...wanted])].flatMap((name) => {
      const value = given.get(name);
      const fake = value === undefined ? madeUp(name, areSecret) : fakeValue(name, value, areSecret, secrets);
      if (fake !== null && fake !== value) names.add(name);
      return fake === null ? [] : [[name, fake]];
    });
    return Object.fromEntries(entries);
  };
  const args = 'args' in settings.source ? settings.source.args : [];
  const inlineNames = args.flatMap((arg) => [...arg.matchAll(SECRET_PLACEHOLDER)].flatMap(([, name]) => name ?? []));
  const credentials = {
    env: faked(real.env, settings.envNames, false),
    headers: faked(real.headers, [], false),
    inline: faked(real.inline, inlineNames, true),
  };
  return { credentials, names: [...names] };
}

/** For a name with no value. Null leaves it to the launch's ordinary placeholder. */
function madeUp(name: string, isSecret: boolean): string | null {
  const placeholder = placeholderFor(name);
  if (placeholder === placeholderFor('')) return isSecret || isSecretName(name) ? fakeTokenByName(name) : null;
  const fake = placeholder.replace(URL_PASSWORD, (_, start: string) => start + fakeToken(name, 'x'));
  return fake === placeholder ? null : fake;
}

function fakeValue(name: string, value: string, isInline: boolean, secrets: string[]): string {
  const isSecret = isInline || isSecretName(name);
  if (!isInline && (SWITCH.test(value) || (/^\d{1,7}$/.test(value) && !PASSWORD_NAME.test(name)))) return value;
  if (!isInline && PATH.test(value) && (isSecret || !looksRandom(value))) return value;
  const fakes: string[] = [];
  const fake = (part: string): string => `\0${fakes.push(fakeToken(name, part)) - 1}\0`;
  const inText = (text: string): string =>
    text
      .replace(URL_PASSWORD, (_, start: string, password: string) => start + fake(password))
      .replace(FIELD, (all, key: string, sign: string, field: string) => (isSecretName(key) ? key + sign + fake(field) : all))
      .replace(/[\w-]{12,}/g, (word) => (looksRandom(word) ? fake(word) : word));
  // A secret may be repeated inside a setting that does not look like one.
  const inRest = (text: string): string =>
    secrets.reduce((rest, secret) => rest.replaceAll(secret, () => fake(secret)), text);
  const [, scheme, user, host = '', tail = ''] = URL_PARTS.exec(value.trim()) ?? [];
  let marked: string;
  if (scheme) {
    // The host stays, because where a credential goes is compared with the declared destinations.
    const login = user === undefined ? '' : `${user.includes(':') ? inRest(inText(`://${user}@`)).slice(3, -1) : fake(user)}@`;
    const rest = inRest(inText(tail));
    marked = scheme + login + host + (isSecret && fakes.length === 0 ? `/${fake('x')}` : rest);
  } else if (/^\s*[{[]|^[\w ]{1,40}=[^=;]+;/.test(value) && !isSecret) {
    marked = inRest(inText(value));
  } else if (isSecret && /^\s*\{\s*"/.test(value)) {
    marked = value.replace(/(:\s{0,8}")((?:[^"\\]|\\.)*)/g, (_, start: string, field: string) =>
      /^(service_account|authorized_user)$/.test(field) ? start + field : start + fake(field.replaceAll('\\n', '\n')),
    );
    fakes.forEach((text, index) => (fakes[index] = JSON.stringify(text).slice(1, -1)));
    marked = inRest(marked);
  } else {
    marked = isSecret || (looksRandom(value) && !/\s/.test(value.trim())) ? fake(value.trim()) : inRest(inText(value));
  }
  return marked.replace(/\0(\d+)\0/g, (_, index: string) => fakes[Number(index)] ?? '');
}
