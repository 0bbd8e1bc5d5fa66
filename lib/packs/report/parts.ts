import { markup, type Markup } from '@/lib/audit/report/html/markup';
import { badge } from '@/lib/audit/report/html/render-html';

export type Cell = Markup | string | false | null | undefined;

/** "met-by-exception" reads "Met by exception". */
export function inWords(code: string): string {
  return code.replaceAll('-', ' ').replace(/^./, (first) => first.toUpperCase());
}

export function status(code: string): Markup {
  return badge(code, inWords(code));
}

/** In UTC, since paper does not say where it was printed. */
export function moment(iso: string): string {
  return `${iso.slice(0, 10)} ${iso.slice(11, 16)} UTC`;
}

export function soft(text: Cell): Cell {
  return text && markup`<p class="soft">${text}</p>`;
}

export function section(title: string, ...body: (Cell | Cell[])[]): Markup {
  return markup`<section><h2>${title}</h2>\n${body}</section>\n`;
}

/** Facts with no value are left out. */
export function facts(pairs: Record<string, Cell>): Markup {
  const known = Object.entries(pairs).filter(([, value]) => value);
  return markup`<dl>${known.map(([name, value]) => markup`<dt>${name}</dt><dd>${value}</dd>\n`)}</dl>`;
}

/** The first column is narrow, for a status or a time, unless it is `wide`. */
export function table(headings: string[], rows: Cell[][], first: 'narrow' | 'wide' = 'narrow'): Cell {
  if (rows.length === 0) return null;
  const head = headings.map((heading) => markup`<th scope="col">${heading}</th>`);
  const body = rows.map((cells) => markup`<tr>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>\n`);
  return markup`<table class="${first}"><thead><tr>${head}</tr></thead><tbody>\n${body}</tbody></table>`;
}
