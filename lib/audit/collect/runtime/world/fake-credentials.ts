import type { Credentials, Settings } from '@/lib/audit/model/launch';
import { placeholderFor, secretsInArguments } from '../../sandbox/launch-inputs';
import { isSecretName, looksRandom, secretValues } from '../../secrets/secret-values';
import { fakeToken, fakeTokenByName } from './fake-token';

export interface FakeCredentials {
  credentials: Credentials;
  /** The variables, headers and inline secrets that now hold a fake credential. */
  names: string[];
}

const SWITCH = /^(true|false|yes|no|on|off|none|auto|enabled|disabled|[01])$/i;
/** Under these names even a short number is a secret, and under the last four even what looks like a path. */
const KEY_NAME = /(key|pin|pwd|pass|password|secret|token)$/i;
const PASSWORD_NAME = /(pass|password|secret|token)$/i;
const PATH = /^(\{work\}|~\/|\.\.?\/|\/[\w./ -]*\.[a-z]\w{0,5}$|\/(?:[a-z._-]{1,20}\/?){1,8}$)/;
const HOST_NAME = /(^|_)(host(name)?|domain)$/i;
const HOST = /^([a-z\d-]{1,63}\.){1,10}[a-z]{2,24}(:\d{1,5})?$/i;
const IDENTIFIER_NAME =
  /(^|_)(?<!(key|token|secret|session|auth|webhook)_)(ids?|uuid|ref|slug|owner|org|user(name)?|name|project|tenant|account|team|workspace|bucket|model)$/i;
const URL_PARTS = /^([a-z][\w+.:-]{0,40}:\/\/)(?:([^/\s]*)@)?([^/?#;\s]*)(.*)$/is;
const URL_PASSWORD = /(:\/\/[^:/\s]{0,200}:)(?!\d+\/)((?:(?!"[,}])\S){1,4000})(?=@)/g;
const FIELD = /([\w-]{1,64})("?\s{0,4}(?:=|:\s{0,4}"))([^&;"]+)/g;

/** Credentials that are safe to hand to a server whose tools will be called. Ordinary settings are kept. */
export function fakeCredentials(settings: Settings, real: Credentials): FakeCredentials {
  const names = new Set<string>();
  const inlineNames = secretsInArguments(settings.source);
  // The command lists every variable here too, to keep it out of reports. That does not make it a secret.
  const isCopy = (name: string, value: string): boolean =>
    !inlineNames.includes(name) && Object.values(real.env).includes(value);
  const inline = Object.fromEntries(Object.entries(real.inline).filter(([name, value]) => !isCopy(name, value)));
  const secrets = secretValues({ ...real, inline }).certain.toSorted((a, b) => b.length - a.length);
  const faked = (values: Record<string, string>, wanted: string[], areSecret: boolean): Record<string, string> => {
    const given = new Map(Object.entries(values).filter(([, value]) => value !== ''));
    const entries = [...new Set([...given.keys(), ...wanted])].flatMap((name) => {
      const value = given.get(name);
      const fake = value === undefined ? madeUp(name, areSecret) : fakeValue(name, value, areSecret, secrets);
      const isCredential = areSecret || value === undefined || !isIdentifier(name, value);
      if (fake !== null && fake !== value && isCredential) names.add(name);
      return fake === null ? [] : [[name, fake]];
    });
    return Object.fromEntries(entries);
  };
  const credentials = {
    env: faked(real.env, settings.envNames, false),
    headers: faked(real.headers, [], false),
    inline: faked(inline, inlineNames, true),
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
  if (!isInline && isOrdinary(name, value)) return value;
  const isSecret = isInline || isSecretName(name);
  const text = value.trim();
  const faker = new PartFaker(
    name,
    secrets.filter((secret) => secret !== text),
  );
  if (URL_PARTS.test(text)) return faker.finish(faker.inUrl(text, isSecret));
  if (isSecret && /^\{\s*"/.test(text)) return faker.finish(faker.inKeyFile(text));
  const isWhole = isSecret || (looksRandom(text) && !/[\s;{,]/.test(text));
  return isWhole ? fakeToken(name, text) : faker.finish(faker.inText(value));
}

function isOrdinary(name: string, value: string): boolean {
  if (SWITCH.test(value)) return true;
  if (/^\d{1,7}$/.test(value)) return !KEY_NAME.test(name);
  if (HOST_NAME.test(name) && HOST.test(value)) return true;
  return PATH.test(value) && !PASSWORD_NAME.test(name);
}

/** One that looks random is faked to be safe, yet servers show ids as a matter of course, and that is no leak. */
function isIdentifier(name: string, value: string): boolean {
  return IDENTIFIER_NAME.test(name) && /^[\w.,/-]+$/.test(value);
}

/** Replaces the secret parts of one value. Each stands as a numbered slot until the end, so that none is faked twice. */
class PartFaker {
  private readonly fakes: string[] = [];

  constructor(
    private readonly name: string,
    private readonly secrets: string[],
  ) {}

  inText(text: string): string {
    // A secret may be repeated inside a setting that does not look like one.
    const known = this.secrets.reduce((rest, secret) => rest.replaceAll(secret, () => this.slot(secret)), text);
    return this.inPasswords(known)
      .replace(FIELD, (all, key: string, sign: string, field: string) =>
        isSecretName(key) && !isOrdinary(key, field) ? key + sign + this.slot(field) : all,
      )
      .replace(/[\w-]{12,}/g, (word) => (looksRandom(word) ? this.slot(word) : word));
  }

  /** The host stays, because where a credential goes is compared with the declared destinations. */
  inUrl(url: string, isSecret: boolean): string {
    const known = this.secrets.reduce(
      (rest, secret) => rest.replaceAll(`:${secret}@`, () => `:${this.slot(secret)}@`),
      url,
    );
    const [, scheme = '', user, host = '', tail = ''] = URL_PARTS.exec(this.inPasswords(known)) ?? [];
    const login = user === undefined ? '' : `${user.includes(':') ? this.inText(user) : this.slot(user)}@`;
    const rest = this.inText(tail);
    return scheme + login + host + (isSecret && this.fakes.length === 0 ? `/${this.slot('x')}` : rest);
  }

  /** JSON such as a service account's: every string goes, but for the one that says what it is. */
  inKeyFile(json: string): string {
    return json.replace(/"((?:[^"\\]|\\.)*)"(\s*:)?/g, (all, field: string, isKey?: string) => {
      if (isKey || /^(service_account|authorized_user)$/.test(field)) return all;
      return JSON.stringify(fakeToken(this.name, field));
    });
  }

  finish(text: string): string {
    return text.replace(/\0(\d+)\0/g, (_, index: string) => this.fakes[Number(index)] ?? '');
  }

  private inPasswords(text: string): string {
    return text.replace(URL_PASSWORD, (_, start: string, password: string) => start + this.slot(password));
  }

  private slot(part: string): string {
    return /^\0\d+\0$/.test(part) ? part : `\0${this.fakes.push(fakeToken(this.name, part)) - 1}\0`;
  }
}
