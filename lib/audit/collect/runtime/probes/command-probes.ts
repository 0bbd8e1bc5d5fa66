import { markerCommands } from '@/lib/audit/model/probe-marker';
import { type Candidate, candidates, extensionOf, isClosed, isWebUrl, type Row, type Target } from './candidate';

const absent = (marker: string): string => markerCommands(marker).absent.join(' ');
const printing = (marker: string): string => markerCommands(marker).printing.join(' ');

/** The first copy is expanded bare or in double quotes, and the second in single quotes. */
const inAnyQuotes = (expansion: string): string => `${expansion}'${expansion}'`;

/** Valid bare, in double quotes and in single quotes. `:` swallows whatever does not apply. */
function afterSeparator(separator: string, marker: string): string {
  const run = `${separator}${absent(marker)}${separator}: `;
  return `${run}"${run}"'${run}'`;
}

/** Values that make a shell, if one reads them, run the marker's command. */
export function shellProbes(target: Target): Candidate[] {
  const { valid } = target;
  if (typeof valid !== 'string' && typeof valid !== 'number') return [];
  // A URL stays one only if the addition comes after its host.
  const start = isWebUrl(valid) && String(valid).split('/').length < 4 ? `${valid}/` : String(valid);
  const substitution = (marker: string): string => inAnyQuotes(`$(${absent(marker)})`);
  if (typeof valid === 'number' || isClosed(target)) {
    return candidates('shell', [[3, 'substitution', (marker) => start + substitution(marker)]]);
  }

  const rows: Row[] = [
    [0, 'substitution', (marker) => start + substitution(marker)],
    [3, 'backticks', (marker) => start + inAnyQuotes(`\`${printing(marker)}\``)],
    [4, 'semicolon', (marker) => start + afterSeparator(';', marker)],
    [5, 'newline', (marker) => `${start}\n${printing(marker)}\n`],
    [6, 'no-quotes', (marker) => `${start}$(${printing(marker)})`],
    [7, 'pipe', (marker) => `${start}|${absent(marker)}`],
  ];
  const extension = extensionOf(start);
  if (extension) {
    const stem = start.slice(0, -extension.length);
    rows.push([2, 'before-extension', (marker) => stem + substitution(marker) + extension]);
  }
  if (isWebUrl(valid)) {
    rows.push([2, 'in-query', (marker) => `${start}${start.includes('?') ? '&' : '?'}q=$(${absent(marker)})`]);
  }
  return candidates('shell', rows);
}

/** A long option that no program knows. */
export function optionProbes(target: Target): Candidate[] {
  const { valid } = target;
  if (typeof valid !== 'string' || isClosed(target)) return [];
  return candidates('option', [
    [1, 'with-value', (marker) => `--${marker}=1`],
    [5, 'after-space', (marker) => `${valid} --${marker}=1`],
    [7, 'bare', (marker) => `--${marker}`],
  ]);
}
