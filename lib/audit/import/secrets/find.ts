import { SECRET_PLACEHOLDER } from '@/lib/audit/model/launch';
import { AppError } from '@/lib/platform/errors';
import { judge, knownTokens, looksRandom } from './judge';
import { classifyName } from './names';
import { AUTH_SCHEME } from './stand-ins';
import type { TokenMatch } from './token-formats';

export interface SecretSpan extends TokenMatch {
  /** What it was written under, or empty. */
  name: string;
}

/** The value as a secret, less any "Bearer " before it. */
function named(name: string, value: string, start: number): SecretSpan[] {
  const kind = judge(name, value);
  if (!kind) return [];
  return [{ name, kind, start: start + (AUTH_SCHEME.exec(value)?.[0].length ?? 0), end: start + value.length }];
}

const SCHEME = '(?:(?:Bearer|Basic|Token|Bot) +)?';
const NAME = String.raw`(?<![\w.-])(?<name>[\w.-]{1,100})`;
const QUOTED = String.raw`"(?<double>(?:[^"\\]|\\.){1,4096})"|'(?<single>[^']{1,4096})'`;
const bare = (stops: string) => String.raw`(?<bare>${SCHEME}(?:\$\([^()]*\)|\$\{\{[^{}]*\}\}|[^\s"'${stops}])+)`;

/** Each finds a value, and most of them its name. They look ahead, so that one pair may lie inside another. */
const PAIRS = [
  // user:password@ in a URL. People leave @ and / unescaped in it, and a web address may also have an @ in its path.
  String.raw`(?<!https?|wss?)://[^\s:/@"'[]{0,200}:(?!\d+[/?#])(?<password>[^\s"?,]{1,500})@`,
  String.raw`://[^\s:/@"'[]{0,200}:(?!\d+[/?#])(?<password>[^\s/"]{1,500}|[^\s@"]{1,500})@`,
  String.raw`(?<![\w.-])[\w.-]{1,100}:(?!//)(?<password>\S{1,500})@(?:tcp|unix)\(`,
  String.raw`[?&#;](?<name>[\w.[\]-]{1,100})=(?<bare>[^\s"'&#;]+)`,
  // JSON, also with its quotes escaped inside another string.
  String.raw`["']${NAME}["']\s*:\s*(?:${QUOTED})`,
  String.raw`\\"${NAME}\\"\s*:\s*\\"(?<bare>[^"\\]{1,4096})\\"`,
  `${NAME}=(?:${QUOTED}|${bare(';&')})`,
  String.raw`(?<![^\s"'])(?<name>--?[A-Za-z][\w.-]{0,100}) +(?:${QUOTED}|(?!-)${bare(';&|')})`,
  // A header. The look-behind passes over references such as ${input:key}, and images such as team/secret:1.
  String.raw`(?<![^\s"'=,]|\{ )(?<name>[A-Za-z][\w-]{0,100}): *(?!//)${bare('')}`,
  String.raw`\bBearer +(?<token>[\w.~+/=-]{8,})`,
].map((pattern) => new RegExp(`(?=${pattern})`, 'dg'));

/** Pairs inside pairs are read again at each level, so without a bound `a=a=a=…` would take quadratic time. */
const MOST_REREADS = 50;

function inPairs(text: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  let budget = MOST_REREADS * (text.length + 1000);
  for (const pattern of PAIRS) {
    for (const { groups = {}, indices } of text.matchAll(pattern)) {
      const group = ['double', 'single', 'bare', 'password', 'token'].find((key) => groups[key] !== undefined) ?? '';
      const value = groups[group] ?? '';
      budget -= value.length;
      if (budget < 0) {
        throw new AppError(
          'too-large',
          'A value runs too many settings together to be searched for secrets. Split it.',
        );
      }
      spans.push(...named(groups.name ?? group, value, indices?.groups?.[group]?.[0] ?? 0));
    }
  }
  return spans;
}

const WEB_URL = /\b(?:https?|wss?):\/\/(?:(?<user>[^\s:/@"']+):?[^\s/@"']*@)?[^\s/?#"']*(?<path>[^\s?#"']*)/dgi;
const BEFORE_AN_ID =
  /^(?:commits?|blob|tree|raw|archive|d|(?:account|project|workspace|tenant|org|organization|zone|folder|database|page)s?)$/i;

function isTokenSegment(segment: string, previous: string): boolean {
  if (/^(?:api-?)?(?:key|token|secret)$/i.test(previous))
    return segment.length >= 12 && /^[\w-]*\d[\w-]*$/.test(segment);
  // Forty hexadecimal digits are a commit.
  return !BEFORE_AN_ID.test(previous) && (looksRandom(segment) || /^(?!.{40}$)[0-9a-f]{32,}$/i.test(segment));
}

/** Tokens that a URL carries without a name: as the user, or as a step of the path. */
function inUrls(text: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  const check = (part: string, previous: string, start: number) => {
    if (isTokenSegment(part, previous)) spans.push(...named('URL_TOKEN', part, start));
  };
  for (const { groups = {}, indices } of text.matchAll(WEB_URL)) {
    check(groups.user ?? '', 'token', indices?.groups?.user?.[0] ?? 0);
    let start = indices?.groups?.path?.[0] ?? 0;
    let previous = '';
    for (const segment of (groups.path ?? '').split('/')) {
      check(segment, previous, start);
      start += segment.length + 1;
      previous = segment;
    }
  }
  return spans;
}

function inLooseWords(text: string): SecretSpan[] {
  return [...text.matchAll(/(?<=\s)[\w+][\w+/-]{19,}={0,2}(?!\S)/g)].flatMap((word) => {
    const flag = /(?:^|\s)(--?[\w-]+)\s+$/.exec(text.slice(Math.max(0, word.index - 100), word.index));
    return named(flag?.[1] ?? '', word[0], word.index);
  });
}

/** In order and apart. Of spans that overlap, the earliest and then the longest is kept and covers them all. */
function merged(text: string, spans: SecretSpan[]): SecretSpan[] {
  const taken = [...text.matchAll(SECRET_PLACEHOLDER)];
  const isFree = ({ start, end }: SecretSpan) =>
    !taken.some((placeholder) => start < placeholder.index + placeholder[0].length && placeholder.index < end);
  const kept: SecretSpan[] = [];
  for (const span of spans.filter(isFree).sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = kept.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else kept.push(span);
  }
  return kept;
}

/** Only what its format gives away. For names and paths, where anything else would be a guess. */
export function findTokens(text: string): SecretSpan[] {
  return merged(
    text,
    knownTokens(text).map((token) => ({ ...token, name: '' })),
  );
}

/** The secrets anywhere in a URL, a script or other running text. */
export function findInText(text: string): SecretSpan[] {
  return merged(text, [...inPairs(text), ...inUrls(text), ...findTokens(text), ...inLooseWords(text)]);
}

/** The secrets in one argument, variable or header, given the name or flag that it stands under. */
export function findInValue(name: string, value: string): SecretSpan[] {
  const whole = named(name, value, 0);
  // As an argument of its own, the value in NAME=VALUE runs to the end, spaces and all.
  const pair = /^([\w.-]{1,100})(?:=|: +)/.exec(value);
  const rest =
    pair?.[1] && classifyName(pair[1]) !== 'maybe' ? named(pair[1], value.slice(pair[0].length), pair[0].length) : [];
  const isConnectionString = /;\s*[\w ]{1,40}=/.test(value);
  return merged(value, [...whole, ...(isConnectionString ? [] : rest), ...findInText(value)]);
}
