import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { guardCell, unguardCell } from '@/lib/audit/text/spreadsheet-cell';
import { csvHeading, csvLines, csvRows } from './csv';
import { streamCsv, type RowPage } from './stream-csv';

const SEEDED = { seed: 9, numRuns: 500 };
const pieces = (...more: string[]) =>
  fc.string({ unit: fc.constantFrom(...`=+-@＝'" ,;\t\n\u3000.1ea`, 'true', 'mar', ...more), maxLength: 8 });

test.each([
  ['=1+1', "'=1+1"],
  ['  @SUM(A1)', "'  @SUM(A1)"],
  ['＝1', "'＝1"],
  ['\t1', "'\t1"],
  ['a;=1', "a;'=1"],
  ['a\r\n-1', "a\n'-1"],
  ['\r=1', '⟦control U+000D⟧=1'],
  ['a\u200bb', 'a⟦zero-width U+200B⟧b'],
  ...['1.10', '1e5', '007', '3-4', '12:30', 'SEPT2', '2-Mar', 'TRUE', '50%'].map((text) => [text, `'${text}`]),
  ...['npm:@a/b@1.10', 'a-b', '2026-01-02T03:04:05.000Z', 'market2', '1password', "'tis"].map((text) => [text, text]),
])('%j is written as %j', (text, cell) => {
  expect(guardCell(text)).toBe(cell);
});

test('a cell too long for Excel says that it was cut', () => {
  expect(guardCell('x'.repeat(40_000)).slice(32_000)).toBe('⟦cut: 8000 more characters⟧');
});

test('numbers stay numbers, under a byte-order mark', () => {
  const columns = { Count: () => -2, Open: () => true, Tags: () => ['a', 'b'], Owner: () => null };
  expect(csvHeading(columns) + csvRows(columns, [1])).toBe('\ufeffCount,Open,Tags,Owner\r\n-2,Yes,"a, b",\r\n');
});

test('what is written reads back the same', () => {
  fc.assert(
    fc.property(fc.array(pieces(), { minLength: 2, maxLength: 4 }), (cells) => {
      expect(parse(csvLines([cells]))[0]?.map(unguardCell)).toEqual(cells);
    }),
    SEEDED,
  );
});

test('no cell is a formula, however the line is split', () => {
  fc.assert(
    fc.property(fc.array(pieces('\r', '\u200b', '\0'), { minLength: 2, maxLength: 4 }), (cells) => {
      const text = csvLines([cells]);
      for (const cell of [...parse(text).flat(), ...text.split(/[;\t\r\n]/)])
        expect(cell).not.toMatch(/^[\s"]*[=+\-@＝]/);
    }),
    SEEDED,
  );
});

async function exported(pages: string[][], limit: number): Promise<string[]> {
  const read = async (cursor = '0'): Promise<RowPage<string>> => {
    const next = Number(cursor) + 1;
    return { rows: pages[next - 1]!, nextCursor: next < pages.length ? String(next) : null };
  };
  const text = await new Response(await streamCsv({ Name: (name: string) => name }, read, limit)).text();
  return parse(text).flat().slice(1);
}

test('an export follows every page, and says so when it cannot', async () => {
  const cut = expect.stringMatching(/incomplete: it stops at \d rows/);
  expect(await exported([[]], 3)).toEqual([]);
  expect(await exported([['a', 'b'], ['c']], 3)).toEqual(['a', 'b', 'c']);
  expect(await exported([['a', 'b'], ['c']], 2)).toEqual(['a', 'b', cut]);
  expect(await exported([['a', 'b']], 1)).toEqual(['a', cut]);
  expect(await exported([['a'], []], 3)).toEqual(['a', expect.stringContaining('the list changed')]);
  await expect(exported([['a'], undefined as never], 3)).rejects.toThrow();
});
