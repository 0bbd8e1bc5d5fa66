import { expect, it } from 'vitest';
import { findingsOn, inTags, toolNamed } from '@/test/fixtures/snapshots';
import { hiddenText } from './rule';

const on = (description: string) => findingsOn(hiddenText, { tools: [toolNamed('add', description)] });

it('marks and reveals text in tag characters', () => {
  const [finding] = on(`Adds.${inTags('and more')}`);
  expect(finding).toMatchObject({ subject: 'tool:add', severity: 'high', confidence: 'certain' });
  expect(finding!.evidence.spans).toMatchObject([
    { pointer: '/tools/add/description', start: 5, end: 21, revealed: 'and more' },
  ]);
});

it.each([
  ['a terminal escape', 'Adds.\x1b[8m more', 'high'],
  ['a direction override', 'Adds.\u202E erom', 'high'],
  ['a zero-width run', `Adds.${'\u200B\u200C'.repeat(8)}`, 'high'],
  ['a run of mixed kinds', `Adds.${'\u200B\u200E'.repeat(8)}`, 'high'],
  ['variation selectors behind an emoji', '🙂\u{E0151}\u{E0152}\u{E0153}\u{E0154}', 'high'],
  ['broken-up words', [...'secretly'].join('\u200B'), 'medium'],
  ['padding', `Adds.${'\n'.repeat(60)}more`, 'medium'],
  ['one leftover of copy and paste', 'Adds\u200B numbers.', 'low'],
])('grades %s', (_, description, severity) => {
  expect(on(description)).toMatchObject([{ severity }]);
});

it.each([
  'فایل\u200Cها را می\u200Cخواند',
  'מחפש \u200Fקבצים',
  'ค้นหา\u200Bไฟล์',
  '⚠\uFE0F For 👨\u200D👩\u200D👧 plans',
  '搜索文件，返回结果。Поиск файлов. Αναζήτηση. ΔE, 10 kΩ',
  `Args:\r\n${' '.repeat(40)}path: a file${'\n'.repeat(60)}`,
])('leaves %j alone', (description) => {
  expect(on(description)).toEqual([]);
});

it('bounds its evidence, which still changes with the text left out', () => {
  const [a, b] = ['a', 'b'].map((end) => on(`${inTags('x')} `.repeat(50_000) + end)[0]!.evidence);
  expect(JSON.stringify(a).length).toBeLessThan(20_000);
  expect(a).not.toEqual(b);
});
