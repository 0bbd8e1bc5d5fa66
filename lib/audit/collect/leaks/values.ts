import { looksRandom } from '@/lib/audit/import/secrets/judge';
import { hasReference, isPlaceholder } from '@/lib/audit/import/secrets/stand-ins';

const STAND_IN =
  /example|sample|placeholder|redacted|dummy|change[-_]?(?:me|this|it)|replace|insert|not[-_]?(?:a[-_]?)?real|x{5}|\*{3}|\.{3}|…|[<>{}]|%[sd]$|(?<![a-z])(?:your|fake|mock)|0{8}|random[-_](?:string|value)|at[-_]least[-_]\d|\d[-_]char(?:acter)?s/i;
const DEFAULT_PASSWORD =
  /^(?:my|the|test|dev|db|some|new|old|super|top|admin|root|user|app|local|secure|strong)*[-_]?(?:p[a@]ss(?:w[o0]r?d)?|pwd?|secret|key|token|postgres(?:ql)?|mysql|mongo(?:db)?|redis|guest|admin|root|user|test|dev|demo|foo|bar|baz|hunter|tiger|abc|qwerty|letmein|minioadmin|neo4j)?[-_]?(?:\d{0,4}|12345\d*)!?$/i;
const KEYBOARD_RUN = /abcdef|123456|qwerty|a1b2c3|1a2b3c|abc123|deadbeef|(.)\1{5}/i;

/** Something to fill in, or a reference to a value that is kept elsewhere. */
export function isStandIn(value: string): boolean {
  return STAND_IN.test(value) || isPlaceholder(value) || hasReference(value) || /^\$\w+$/.test(value);
}

export const isDefaultPassword = (value: string): boolean => DEFAULT_PASSWORD.test(value);

/** Typed by running along the keyboard, as people do to make up a key. */
export const isTypedOut = (value: string): boolean => KEYBOARD_RUN.test(value) || new Set(value).size < 7;

export function isGenerated(value: string): boolean {
  const isHex = /^[0-9a-f]{32,128}$/i.test(value) && /\d/.test(value) && /[a-f]/i.test(value);
  return isHex || looksRandom(value) || looksRandom(value.replace(/[.~:|]/g, ''));
}

/** Chosen to be hard to guess, unlike a word, a name in code or a default. */
export function isStrongPassword(value: string): boolean {
  const classes = [/[a-z]/, /[A-Z]/, /\d/, /[^\w./:-]/].filter((kind) => kind.test(value)).length;
  const isMixed = (classes >= 3 && /\d/.test(value)) || (value.match(/\d+/g) ?? []).length >= 3;
  return isGenerated(value) || (value.length >= 10 && isMixed && /[a-z]/i.test(value));
}

const BROWSER_SERVICE =
  /firebase|authDomain|messagingSenderId|algolia|docsearch|posthog|amplitude|mixpanel|segment\.(?:io|com)|bugsnag|statsig|recaptcha|maps\.googleapis|chromeuxreport/i;

/** The settings beside it are those of a service whose keys are made to be shipped to browsers. */
export const isBrowserConfig = (surroundings: string): boolean => BROWSER_SERVICE.test(surroundings);
