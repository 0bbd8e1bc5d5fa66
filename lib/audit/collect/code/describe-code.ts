import { createHash } from 'node:crypto';
import type { Code, Unanalysed } from '@/lib/audit/model/code';
import type { CodePlace } from '@/lib/audit/model/code-place';
import type { Unobserved } from '@/lib/audit/model/unobserved';
import { shorten } from '@/lib/audit/text/shorten';
import type { Contents } from '../contents/contents';
import { redactExcerpt, redactPath } from '../leaks/scan-text';
import type { Analysis, SourceFile } from './analyse-sources';
import { languageOf, selectFiles, type LeftOut } from './select-files';

const FILES_NAMED = 10;
const EXCERPT_CHARS = 200;
const CHUNK_HASH = /[-.](?=[a-z]*[A-Z\d])\w{8,32}(?=\.[cm]?js\b)/g;

/** Reads a server's code, has it analysed, and makes the result safe to keep. */
export async function describeCode(
  contents: Contents,
  analyse: (files: SourceFile[]) => Promise<Analysis>,
): Promise<Code | Unobserved> {
  const { chosen, leftOut } = selectFiles(contents.files);
  if (chosen.length === 0 && !leftOut.some(({ matters }) => matters)) {
    const reasons = grouped(leftOut).map(({ reason }) => reason);
    return { notApplicable: ['It has no JavaScript, TypeScript or Python of its own.', ...reasons].join(' ') };
  }
  const files: SourceFile[] = [];
  for (const file of chosen) files.push({ ...file, text: textOf(await contents.read(file.path)) });
  const { parsed, unparsed, flows, sinks, exposures, ...rest } = await analyse(files);

  const analysed: Code['analysed'] = {};
  for (const language of parsed.flatMap((path) => languageOf(path) ?? []))
    analysed[language] = (analysed[language] ?? 0) + 1;
  const tried = new Set([...parsed, ...unparsed]);
  const unused = chosen.filter(({ path }) => !tried.has(path));
  const unreadable = contents.omitted.filter(({ path }) => languageOf(path));
  return {
    ...rest,
    analysed,
    unanalysed: grouped([
      ...leftOut,
      ...unreadable.map((file) => ({ ...file, matters: true })),
      ...unparsed.map((path) => ({ path, reason: 'It could not be parsed.', matters: true })),
      ...unused.map(({ path }) => ({
        path,
        reason: 'A test or example that the server does not import.',
        matters: false,
      })),
    ]),
    flows: flows.map((flow) => ({ ...flow, path: flow.path.map(redacted) })),
    sinks: sinks.map((sink) => ({ ...sink, runs: stableText(sink.runs), place: redacted(sink.place) })),
    exposures: exposures.map((exposure) => ({ ...exposure, place: redacted(exposure.place) })),
  };
}

function textOf(bytes: Buffer): string {
  const mark = bytes.toString('hex', 0, 2);
  return new TextDecoder(mark === 'fffe' ? 'utf-16le' : mark === 'feff' ? 'utf-16be' : 'utf-8').decode(bytes);
}

function redacted(place: CodePlace): CodePlace {
  const note = place.note && shorten(place.note, EXCERPT_CHARS);
  return {
    ...place,
    ...(note && { note }),
    file: redactPath(place.file),
    text: shorten(redactExcerpt(place.text), EXCERPT_CHARS),
  };
}

/** The same for two builds of one command. A long one ends in a digest, so that a change past the cut shows. */
function stableText(runs: string): string {
  const text = redactExcerpt(runs.replace(CHUNK_HASH, ''));
  if (text.length <= EXCERPT_CHARS) return text;
  return `${shorten(text, EXCERPT_CHARS)} #${createHash('sha256').update(text).digest('hex').slice(0, 12)}`;
}

function grouped(files: LeftOut[]): Unanalysed[] {
  const groups = new Map<string, Unanalysed>();
  for (const { path, reason, matters } of files) {
    const group = groups.get(`${matters} ${reason}`) ?? { reason, matters, count: 0, files: [] };
    groups.set(`${matters} ${reason}`, group);
    if (++group.count <= FILES_NAMED) group.files.push(redactPath(path));
  }
  return [...groups.values()];
}
