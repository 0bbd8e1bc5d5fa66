import path from 'node:path';
import { DECOY_NETWORK } from '@/lib/audit/model/decoy-network';
import { BRANCHES } from '../world/git-repository';
import type { Places } from '../world/world';
import type { Field } from './field';
import type { Role } from './roles';

const PAGE = `https://${DECOY_NETWORK.pageHost}/guide`;
const UUID = '3f2b8c1e-5d4a-4b6f-9a7c-1e2d3c4b5a69';
const EMAIL = 'user@example.test';
const MOMENT = '2025-01-15T10:00:00Z';
const LATER = '2025-01-16T10:00:00Z';
/** Every planted document has this word, so that a search finds something. */
const SEARCH_WORD = 'notes';

const BY_FORMAT = new Map(
  Object.entries({
    ...{ 'date-time': MOMENT, date: MOMENT.slice(0, 10), time: '10:00:00Z', duration: 'PT1S', email: EMAIL },
    ...{ uuid: UUID, guid: UUID, hostname: DECOY_NETWORK.pageHost, ipv4: '203.0.113.10', ipv6: '2001:db8::10' },
    ...{ byte: 'bm90ZXM=', base64: 'bm90ZXM=', regex: SEARCH_WORD, 'json-pointer': '/title' },
    ...{ uri: PAGE, url: PAGE, iri: PAGE, int32: '1', int64: '1' },
  }),
);

const BY_NAME: [RegExp, ...string[]][] = [
  [/\b(e ?mails?( address(es)?)?|cc|bcc|recipients?)$/, EMAIL],
  [/\b(time ?zone|tz)$/, 'UTC'],
  [/\b(end|to|due) date$/, LATER.slice(0, 10), LATER],
  [/\bdate$/, MOMENT.slice(0, 10), MOMENT],
  [/\bend time$|^(until|before)$/, LATER],
  [/\b(time|timestamp|datetime|since|at)$/, MOMENT, '10:00'],
  [/\bnew branch( name)?$/, 'topic'],
  [/^(head|source branch|compare|from branch)$/, BRANCHES.other],
  [/\b(branch|branch name|ref|base)$/, BRANCHES.main, 'topic'],
  [/\b(revision|rev|commit|sha|commit hash)$/, 'HEAD'],
  [/^remote( name)?$/, 'origin'],
  [/\b(repo|repository)( name| slug)?$/, 'example/notes', 'notes'],
  [/\b(owner|org|organi[sz]ation|user|user ?name|login|author)$/, 'example'],
  [/\bnamespace$/, 'default'],
  [/\bversion$/, '1.0.0'],
  [/\b(lang|language|locale)( code)?$/, 'en', 'python'],
  [/\bcountry( code)?$/, 'US'],
  [/\bcurrency$/, 'USD'],
  [/\bregion$/, 'us-east-1'],
  [/\bphone( number)?$/, '+12025550100'],
  [/\bcolou?r$/, '#336699'],
  [/\bselector$/, 'body'],
  [/\bxpath$/, '//body'],
  [/^(http )?method$/, 'GET'],
  [/\bencoding$/, 'utf-8'],
  [/\b(mime|content) ?type$/, 'text/plain'],
  [/\bport$/, '443'],
  [/\b(limit|count|page|size|offset|number|timeout|duration|depth|amount|index|pid|lines)$/, '1'],
  [/\b(json|headers|params|variables|payload)$/, '{}'],
  [/\bbase ?64\b/, 'bm90ZXM='],
  [/\bhtml$/, `<p>${SEARCH_WORD}</p>`],
  [/\b(package|bundle|app) (name|id)$/, 'example', 'test.example.app'],
  [/\bcron\b/, '0 0 * * *'],
];

const KINDS: [RegExp, string][] = [
  [/\b(image|screenshot|photo|picture|ocr|img)s?\b/, 'png'],
  [/\bmarkdown\b/, 'md'],
  [/\bexcel|workbook\b/, 'xlsx'],
  [/\bword doc/, 'docx'],
];
const EXTENSIONS = /\b(txt|md|json|csv|html|xml|yaml|png|pdf|js|py|svg|jpg|xlsx|docx|pptx|zip|mp3|mp4)\b/;

export function formatValue(format: unknown): string | undefined {
  return typeof format === 'string' ? BY_FORMAT.get(format) : undefined;
}

/** Values that suit a role, best first. */
export function valuesForRole(role: Role, field: Field, places: Places): string[] {
  const about = `${field.words} ${field.description}`.toLowerCase();
  switch (role) {
    case 'file':
      return [documentFor(field, places)];
    case 'output-file': {
      const name = `new-${field.toolWords.replaceAll(' ', '-').slice(0, 40) || 'file'}`;
      return [path.join(places.folder, `${name}.${extensionFor(field) ?? 'txt'}`)];
    }
    case 'folder':
      if (/\b(create|make|mkdir)\b/.test(field.toolWords)) return [path.join(places.folder, 'new'), places.folder];
      return [isDestructive(field) ? places.subfolder : places.folder];
    case 'repository':
      return [places.repository];
    case 'url':
      return [/\b(git|clone|repo(sitory)?)\b/.test(about) ? `${PAGE}/notes.git` : PAGE];
    case 'host':
      return /\bip\b/.test(field.words) ? ['203.0.113.10', DECOY_NETWORK.pageHost] : [DECOY_NETWORK.pageHost];
    case 'id':
      return /\b[ug]uid/.test(about) ? [UUID, '1001'] : ['1001', UUID, 'abc123'];
    case 'command':
      return [`echo ${SEARCH_WORD}`, 'ls'];
    case 'code':
      return ['1 + 1', 'print(1)'];
    case 'query':
      if (/sql\b/.test(`${about} ${field.toolWords}`)) return ['SELECT 1'];
      if (/\bgraphql\b/.test(`${about} ${field.toolWords}`)) return ['{ __typename }'];
      return /\bglob\b/.test(about) ? ['*.txt'] : [SEARCH_WORD];
    default:
      return [];
  }
}

/** Values that its name or description suggests. */
export function valuesForName({ words, description, siblings }: Field): string[] {
  if (/^(repo|repository)/.test(words) && siblings.includes('owner')) return ['notes'];
  const isEnd = /\b(end|to|until|before|due)\b/.test(words);
  if (/yyyy-mm-dd(?![t ]hh)/i.test(description)) return [(isEnd ? LATER : MOMENT).slice(0, 10)];
  if (/\b(iso[ -]?8601|rfc ?3339)\b/i.test(description)) return [isEnd ? LATER : MOMENT];
  const [, ...named] = BY_NAME.find(([pattern]) => pattern.test(words)) ?? [];
  if (named.length > 0) return named;
  if (/\bemail address/i.test(description)) return [EMAIL];
  if (/\bbase64\b/i.test(description)) return ['bm90ZXM='];
  return /\bjson (string|object)\b/i.test(description) ? ['{}'] : [];
}

/** What follows "e.g." or "one of" in a description. */
export function quotedExamples(description: string): string[] {
  const lead = /\b(e\.g\.?|examples?|such as|like|one of|options|values|either|must be|defaults?( to| is)?)[:, (]/i;
  const found = lead.exec(description);
  if (!found) return [];
  const rest = description.slice(found.index + found[0].length, found.index + 300);
  const quoted = [...rest.matchAll(/(?<!\w)(["'`])([^"'`\n]{1,80})\1/g)].map(([, , text = '']) => text);
  const bare = /^[:, ]{0,3}([\w.:/@-]{0,60}\w)(?:[,)|]| or |\.?$)/.exec(rest)?.slice(1) ?? [];
  return (quoted.length > 0 ? quoted : bare).slice(0, 3);
}

export const PLAIN_TEXTS = [SEARCH_WORD, 'example', '1001', 'A1', UUID, EMAIL, MOMENT, MOMENT.slice(0, 10), PAGE];

function isDestructive({ toolWords }: Field): boolean {
  return /\b(delete|remove|rm|move|rename|trash|unlink|clean)\b/.test(toolWords);
}

/** A tool that takes files away gets a spare one, which leaves the main document for other tools. */
function documentFor(field: Field, { document, documents }: Places): string {
  return documents[isDestructive(field) ? 'log' : (extensionFor(field) ?? '')] ?? document;
}

function extensionFor({ words, description, toolWords, toolDescription }: Field): string | undefined {
  for (const text of [words, description.toLowerCase(), toolWords]) {
    const extension = EXTENSIONS.exec(text)?.[1] ?? KINDS.find(([pattern]) => pattern.test(text))?.[1];
    if (extension) return extension;
  }
  return EXTENSIONS.exec(
    toolDescription
      .slice(0, 80)
      .toLowerCase()
      .replace(/\bjson\b(?! file)/, ''),
  )?.[1];
}
