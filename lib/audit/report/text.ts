import { styleText } from 'node:util';
import type { Change } from '@/lib/audit/model/change';
import { type Outcome, outcomeSchema } from '@/lib/audit/model/rule';
import { atLeast, type Severity } from '@/lib/audit/model/severity';
import { printable } from '@/lib/audit/text/invisible';
import { characterStart, counted, shorten } from '@/lib/audit/text/shorten';
import { type GridCell, gridOf } from './matrix-grid';
import { type Passage, passagesOf } from './passages';
import type { Report, ReportedFinding, ServerReport } from './report';
import {
  behaviourOf,
  factsOf,
  gapsOf,
  notesOn,
  summaryOf,
  unknownsOf,
  type Verdict,
  VERDICT_WORDS,
  verdictOf,
} from './summary';
import { wordDiff } from './word-diff';

type Style = Parameters<typeof styleText>[0];
type Paint = (style: Style, text: string) => string;

const SEVERITY_STYLES: Record<Severity, Style> = {
  critical: ['bold', 'magenta'],
  high: ['bold', 'red'],
  medium: ['bold', 'yellow'],
  low: 'cyan',
  info: 'dim',
};
const VERDICT_STYLES: Record<Verdict, Style> = {
  passed: ['bold', 'green'],
  failed: ['bold', 'red'],
  incomplete: ['bold', 'yellow'],
};
const OUTCOME_WORDS: Record<Outcome, string> = {
  pass: 'passed',
  fail: 'failed',
  'not-applicable': 'not applicable',
  skipped: 'skipped',
  error: 'in error',
};

const TONE_STYLES: Record<GridCell['tone'], Style> = {
  pass: 'green',
  fail: ['bold', 'red'],
  skipped: 'yellow',
  none: 'dim',
};

const CONTEXT = 40;
const MAX_QUOTE = 300;
const MAX_SPANS = 3;
const MAX_CHANGES = 10;
const MAX_PLACES = 10;
const MAX_DIFF_PIECES = 24;
/** Of a minor finding's facts, and of the minor findings that one rule repeats. */
const MAX_MINOR = 5;

const indent = (lines: string[]): string[] => lines.map((line) => line && `  ${line}`);
const quote = (text: string): string => printable(text.replace(/[ \t\n]+/g, ' '));
const head = (text: string): string => shorten(text, CONTEXT);
const tail = (text: string): string =>
  text.length > CONTEXT ? `…${text.slice(characterStart(text, text.length - CONTEXT))}` : text;

/** Every line of a server's error output stands behind a bar, so that none can pass for the report's own. */
function barred(text: string): string[] {
  return text.split(/\r?\n/).map((line, index) => `${index > 0 ? '  │ ' : ''}${printable(line)}`);
}

function diffLine(change: Change, paint: Paint): string {
  const pieces = wordDiff(change);
  const shown = pieces.slice(0, MAX_DIFF_PIECES).map(({ text, side }, index) => {
    const words = text.replace(/[ \t\n]+/g, ' ');
    if (side === 'before') return paint('red', `[-${quote(shorten(words, MAX_QUOTE))}-]`);
    if (side === 'after') return paint('green', `{+${quote(shorten(words, MAX_QUOTE))}+}`);
    if (index === 0) return quote(tail(words));
    if (index === pieces.length - 1) return quote(head(words));
    return quote(words.length > 2 * CONTEXT ? `${head(words)} ${tail(words)}` : words);
  });
  return `${shown.join('')}${pieces.length > MAX_DIFF_PIECES ? '…' : ''}`;
}

const moreLine = (count: number, paint: Paint): string[] =>
  count > 0 ? [paint('dim', `and ${count} more in --format html or json`)] : [];

function evidenceLines({ evidence, severity }: ReportedFinding, brief: boolean, paint: Paint): string[] {
  const { spans = [], changes = [], code = [] } = evidence;
  // Beside spans or changes, facts only repeat the message.
  const facts = Object.entries(spans.length + changes.length > 0 ? {} : (evidence.facts ?? {}));
  const shownFacts = brief ? facts.slice(0, MAX_MINOR) : facts;
  // A minor finding shows only where its path ends, or a dozen of them would bury the rest.
  const places = atLeast(severity, 'medium') || !code.some(({ note }) => note) ? MAX_PLACES : 1;
  const unshown =
    Math.max(0, spans.length - MAX_SPANS) +
    Math.max(0, changes.length - MAX_CHANGES) +
    Math.max(0, code.length - places) +
    (facts.length - shownFacts.length);
  return [
    ...spans.slice(0, MAX_SPANS).flatMap(({ pointer, text, start, end, revealed }, index) => {
      const marked = paint('yellow', `»${quote(shorten(text.slice(start, end), MAX_QUOTE))}«`);
      return [
        ...(spans[index - 1]?.pointer === pointer ? [] : [paint('dim', `at ${printable(pointer)}`)]),
        `  ${quote(tail(text.slice(0, start)))}${marked}${quote(head(text.slice(end)))}`,
        ...(revealed ? [`  reads as: ${quote(shorten(revealed, MAX_QUOTE))}`] : []),
      ];
    }),
    ...changes.slice(0, MAX_CHANGES).flatMap((change) => {
      const title = `${paint(SEVERITY_STYLES[change.severity], change.severity)} ${printable(change.summary)}`;
      return [...(changes.length > 1 ? [title] : []), `  ${diffLine(change, paint)}`];
    }),
    ...code
      .slice(-places)
      .flatMap(({ file, line, text, note }) => [
        `${paint('dim', `at ${quote(file)}:${line}`)}${note ? ` ${quote(note)}` : ''}`,
        ...(text ? [`  ${quote(shorten(text, MAX_QUOTE))}`] : []),
      ]),
    ...shownFacts.map(([name, value]) => `${paint('dim', `${quote(name)}:`)} ${quote(shorten(value, MAX_QUOTE))}`),
    ...moreLine(unshown, paint),
  ];
}

function alikeLines({ alike, minor }: Passage, paint: Paint): string[] {
  if (alike.length === 0) return [];
  const shown = minor ? alike.slice(0, MAX_MINOR) : alike;
  return [
    paint('bold', `${alike.length} more of this kind:`),
    ...indent([...shown.map(({ message }) => printable(message)), ...moreLine(alike.length - shown.length, paint)]),
  ];
}

function passageLines(passage: Passage, server: ServerReport, paint: Paint): string[] {
  const { finding, minor } = passage;
  const { severity, rule, confidence, cwe, owasp, message, remedy } = finding;
  const labels = [`confidence: ${confidence}`, ...cwe, ...owasp].join(', ');
  return [
    '',
    `${paint(SEVERITY_STYLES[severity], severity.toUpperCase())} ${rule} ${paint('dim', `(${labels})`)}`,
    ...indent([
      printable(message),
      ...evidenceLines(finding, minor, paint),
      ...notesOn(finding, server).map(quote),
      ...alikeLines(passage, paint),
      `${paint('bold', 'Fix:')} ${remedy}`,
    ]),
  ];
}

function tally({ checks }: ServerReport): string {
  const counts = outcomeSchema.options.flatMap((outcome) => {
    const count = checks.filter((check) => check.outcome === outcome).length;
    return count > 0 ? [`${count} ${OUTCOME_WORDS[outcome]}`] : [];
  });
  return `${counted(checks.length, 'check')}: ${counts.join(', ')}`;
}

/** Targets are numbered, so that the columns stay narrow. */
function matrixLines(server: ServerReport, paint: Paint): string[] {
  const grid = gridOf(server);
  if (!grid) return [];
  const plain = (text: string): GridCell => ({ text: quote(head(text)), tone: 'none' });
  const rows = [
    ['Identity', 'Token', ...grid.columns.map((_, at) => `[${at + 1}]`)].map(plain),
    ...grid.rows.map(({ identity, token, cells }) => [plain(identity), plain(token), ...cells]),
  ];
  const widthOf = (at: number): number => Math.max(...rows.map((row) => row[at]?.text.length ?? 0));
  const line = (row: GridCell[]): string =>
    row
      .map(({ text, tone }, at) => paint(TONE_STYLES[tone], at < row.length - 1 ? text.padEnd(widthOf(at)) : text))
      .join('  ');
  const legend = grid.columns.map((label, at) => `[${at + 1}] ${quote(label)}`);
  return ['', paint('bold', 'Access matrix'), ...indent([...rows.map(line), ...legend, ...grid.notes.map(quote)])];
}

function serverLines(server: ServerReport, failOn: Severity, paint: Paint): string[] {
  const { name, target, snapshot } = server;
  return [
    `Server ${paint('bold', printable(name))}${target === name ? '' : `  ${paint('dim', printable(target))}`}`,
    ...indent([
      ...(snapshot ? [printable(factsOf(server).join(' · ')), paint('dim', snapshot.digest)] : []),
      ...behaviourOf(server).map(printable),
      tally(server),
      ...gapsOf(server).flatMap((gap) => {
        const [first, ...rest] = barred(gap);
        return [`${paint('yellow', 'Not fully checked:')} ${first}`, ...rest];
      }),
      ...unknownsOf(server).map(({ label, text }) => `${paint('yellow', `${label}:`)} ${quote(text)}`),
      ...matrixLines(server, paint),
      ...passagesOf(server, failOn).flatMap((passage) => passageLines(passage, server, paint)),
    ]),
    '',
  ];
}

export function renderText(report: Report, { colour }: { colour: boolean }): string {
  const paint: Paint = (style, text) => (colour ? styleText(style, text, { validateStream: false }) : text);
  const problems = report.problems.map(({ entry, message }) => `${printable(entry)}: ${printable(message)}`);
  const verdict = verdictOf(report);
  return [
    ...report.servers.flatMap((server) => serverLines(server, report.failOn, paint)),
    ...(problems.length > 0 ? [paint(['bold', 'yellow'], 'Problems with the input'), ...indent(problems), ''] : []),
    `${paint(VERDICT_STYLES[verdict], `${VERDICT_WORDS[verdict]}:`)} ${summaryOf(report)}`,
    '',
  ].join('\n');
}
