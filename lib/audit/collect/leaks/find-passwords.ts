import { classifyName } from '@/lib/audit/import/secrets/names';
import { AUTH_SCHEME, fallbackOf } from '@/lib/audit/import/secrets/stand-ins';
import { around, credential, inDocComment, type Found, type Reading } from './found';
import { isBrowserConfig, isDefaultPassword, isGenerated, isStandIn, isStrongPassword, isTypedOut } from './values';

const URL_LOGIN = /:\/\/([^\s:/@"'`\\]{0,100}):(?!\d+[/?#])([^\s/"'`\\]{1,200})@([\w.-]{1,200}|\[::1\])/g;
const DATABASE =
  /(?:postgres|mysql|maria|mongo|redis|amqp|mssql|sqlserver|oracle|clickhouse|neo4j|bolt|couch|snowflake)[\w+]*$/i;
const LOCAL_HOST = /^(?:[\w-]+|127\.[\d.]+|0\.0\.0\.0|\[::1\]|host\.docker\.internal|.*\.localhost)$/i;
const MADE_UP_HOST = /example|\.(?:test|invalid)$|^(?:my|your|some|host\b|hostname\b)|\b(?:domain|host|foo|bar)\.\w+$/i;

/** Passwords in addresses. */
export function* findLogins(text: string, reading: Reading): Generator<Found> {
  for (const { 1: user = '', 2: written = '', 3: host = '', index } of text.matchAll(URL_LOGIN)) {
    const password = written.replace(/%([0-9a-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
    const isPattern = /[[(].*[\])]|[=;,].*[=;,]/.test(written) || /^(?:x-oauth-basic|\$.*)$/.test(written);
    if (isPattern || password === user || isStandIn(password) || isDefaultPassword(password)) continue;
    const isStrong = isStrongPassword(password) && !isTypedOut(password);
    const isReal = !LOCAL_HOST.test(host) && !MADE_UP_HOST.test(host);
    const explains = reading.explains || inDocComment(text, index);
    if (!isStrong && (!isReal || explains)) continue;
    const isDatabase = DATABASE.test(text.slice(Math.max(0, index - 30), index));
    const isCertain = explains ? isReal && isDatabase : !LOCAL_HOST.test(host) && (isStrong || isDatabase);
    const kind = isDatabase ? 'database URL with a password' : 'URL with a password';
    yield credential(kind, isCertain ? 'certain' : 'possible', index + user.length + 4, written.length);
  }
}

const KEYWORD = String.raw`(?:pass|pwd|secret|token|key|credential|auth)[\w.-]{0,30}`;
const SEPARATOR = String.raw`(?:\\?["'][\])]?)? {0,4}(?:: ?(?:str|string) ?=|:=|=>|[:=](?!=)|\|\||\?\?|(?<=["']),| (?=\S))[ \t]{0,20}`;
const VALUE = String.raw`\\?["'\`]((?:(?:Bearer|Basic|Token) )?[^\s"'\`\\]{8,500})\\?["'\`]|((?:(?:Bearer|Basic|Token) )?[^\s"'\`\\;&,]{8,500})`;
const ASSIGNMENT = new RegExp(`(${KEYWORD})(?=(${SEPARATOR})(?:${VALUE}))`, 'gi');

/** Names under which a random value can hardly be anything but a credential. */
const TELLING_NAME =
  /secret|pass(?:word|wd|phrase)|(?:api|access|private|signing|encryption|master|admin|service|license)[-_.]?key|(?:api|access|auth|bot|refresh|bearer|admin|service)[-_.]?token|authorization/i;
const UPPER_NAME = /^[A-Z][A-Z0-9_]*_(?:KEY|TOKEN|PASS|PWD)$|^TOKEN$/;
const PUBLIC_NAME =
  /public|publishable|anon|search[-_]?(?:only[-_]?)?(?:api)?[-_]?key|write[-_]?key|site[-_]?key|client[-_]?(?:key|token)|^(?:VITE|REACT_APP)_/i;
const NOT_A_VALUE =
  /^(?:[~.]{0,2}\/[\w.-]+\/|\w+:\/\/|arn:|sha\d+[-:]|\$2[aby]\$|\$argon|md5[0-9a-f]{32}$|SCRAM-|[~^]?\d+\.\d+\.\d)|\.(?:json|pem|key|txt|[cm]?[jt]s|py)$|[([].*[)\]]|^[\w.]+\(|^(?:[a-zA-Z]+\.){0,3}(?:env|secrets)\.\w+!?$/;

const INSIDE_STRING = /\/[\w.-]*\?$|\w=[\w%.-]+&$|(?:User(?: Id)?|Uid|Server|Database)=[\w.,:-]+; ?$/i;

/** Values that only their name gives away. */
export function* findAssigned(text: string, reading: Reading): Generator<Found> {
  for (const match of text.matchAll(ASSIGNMENT)) {
    const [, ending = '', separator = '', quoted, bare = ''] = match;
    const written = quoted ?? bare;
    if (!/[\d!@#%^&*+]/.test(written) && !reading.bare && written.length < 20) continue;
    if (/=[^=]+=[^=]/.test(written)) continue;
    const before = text.slice(Math.max(0, match.index - 60), match.index);
    const lead = /(?<![\w.-])[\w.-]*$/.exec(before.replace(/\\[nrt]/g, ' '))?.[0] ?? '';
    const name = (lead + ending).replace(/^.*\.(?=.*(?:pass|secret|token|key))|^-+/i, '');
    const isVariable = /^[A-Z][A-Z0-9_]+$/.test(name);
    // In code, a value without quotes is an expression, unless it lies in a query or a connection string.
    const isInString = separator === '=' && INSIDE_STRING.test(before.slice(0, before.length - lead.length));
    if (quoted === undefined && !reading.bare && (!isInString || /[.(|?=]/.test(bare))) continue;
    if (/^\s+$/.test(separator) && !/(?:\bENV +|--)[\w-]*$/.test(before)) continue;
    if (separator.includes(',') && !isVariable) continue;

    const value = (fallbackOf(written) ?? written).replace(AUTH_SCHEME, '');
    const verdict = judgeAssigned(name, value, reading.bare, around(text, match.index, 300));
    if (!verdict) continue;
    const isDoubtful = verdict.certainty === 'certain' && (reading.explains || inDocComment(text, match.index));
    const start = text.indexOf(value, match.index + ending.length);
    yield { ...credential(verdict.kind, isDoubtful ? 'possible' : verdict.certainty, start, value.length), name };
  }
}

function judgeAssigned(
  name: string,
  value: string,
  isConfig: boolean,
  surroundings: string,
): Pick<Found, 'kind' | 'certainty'> | null {
  // Base images give the fingerprint of their release key such a name.
  if (/^(?:GPG|PGP)_KEYS?$/.test(name)) return null;
  const nameClass = classifyName(name);
  if (nameClass !== 'password' && nameClass !== 'secret' && !/^_?auth$/.test(name)) return null;
  if (/[^ -~]/.test(value) || NOT_A_VALUE.test(value) || isStandIn(value) || isDefaultPassword(value)) return null;
  if (nameClass === 'password') {
    const isAboutPasswords = /passw|passphrase/i.test(value) || !/(?:pass(?:word|wd|phrase)?|pwd)$/i.test(name);
    if (isStrongPassword(value) && !isTypedOut(value)) {
      return { kind: 'password', certainty: isAboutPasswords ? 'possible' : 'certain' };
    }
    return isConfig && !isAboutPasswords && /^[A-Z_]+$/.test(name) ? { kind: 'password', certainty: 'possible' } : null;
  }
  const isUuid = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(value);
  if ((!isGenerated(value) && !isUuid) || isTypedOut(value) || value.startsWith('eyJ')) return null;
  const isPublic = PUBLIC_NAME.test(name) || /^(?:pk[_.]|pub|phc_)/.test(value) || isBrowserConfig(surroundings);
  if (isPublic && !/secret|admin|private|service/i.test(name))
    return { kind: 'public client key', certainty: 'public' };
  const isTelling = TELLING_NAME.test(name) || (isConfig && UPPER_NAME.test(name));
  if (!isTelling && !UPPER_NAME.test(name) && !/^(?:token|_?auth)$/i.test(name)) return null;
  return { kind: 'token or key', certainty: isTelling && !isUuid ? 'certain' : 'possible' };
}
