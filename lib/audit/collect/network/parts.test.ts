import fc from 'fast-check';
import { expect, it } from 'vitest';
import { classifyAddress } from '@/lib/platform/http/address';
import { AddressBook } from './address-book';
import { parseHostPattern } from './host-pattern';
import { Recorder } from './recorder';
import { answerQuery } from './resolver';

it('gives each name a public address of its own', () => {
  const book = new AddressBook();
  const names = Array.from({ length: 4000 }, (_, index) => `${index}.example.test`);
  const addresses = names.map((name) => book.addressOf(name));
  expect(addresses.map((address) => book.describe(address).host)).toEqual(names);
  expect(new Set(addresses.map(classifyAddress))).toEqual(new Set(['public']));
});

it('matches hosts at label boundaries only', () => {
  const hosts = ['example.test', 'a.example.test', 'a.b.example.test', 'badexample.test', 'example.test.other.test'];
  expect(hosts.filter(parseHostPattern('*.Example.test').matches)).toEqual(['a.example.test', 'a.b.example.test']);
  expect(hosts.filter(parseHostPattern('example.test.:8443').matches)).toEqual(['example.test']);
  expect(parseHostPattern('[::1]:81').matches('::1')).toBe(true);
});

it.each(['', '*', '*.', 'https://example.test', 'a.test/b', 'a.test:0', 'a.test:70000', 'a*.test', '*.10.0.0.1'])(
  'refuses "%s" as a host',
  (text) => expect(() => parseHostPattern(text)).toThrow('Write it as'),
);

it('answers any bytes with a reply to the same id, or not at all', () => {
  const header = Buffer.from([0, 7, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0]);
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 40 }), (bytes) => {
      const reply = answerQuery(Buffer.concat([header, bytes]), () => '127.0.0.1');
      return reply === null || reply.readUInt16BE() === 7;
    }),
    { seed: 1 },
  );
});

it('bounds a flood without losing the next host', async () => {
  const recorder = new Recorder();
  const stream = { type: 'stream', port: 80, zone: 'public', data: Buffer.from('x') } as const;
  for (let count = 0; count < 10_000; count++) recorder.add({ ...stream, host: 'flood.example.test' });
  recorder.add({ ...stream, host: 'late.example.test' });
  const records = await recorder.drain();
  expect(records).toHaveLength(2001);
  expect(records.at(-1)?.host).toBe('late.example.test');
});
