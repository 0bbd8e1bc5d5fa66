import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { addressRefusal, classifyAddress, isCidr, literalAddressRefusal } from './address';

describe('classifyAddress', () => {
  it.each(
    Object.entries({
      public: ['93.184.216.34', '172.32.0.1', '2606:2800:220:1::1', '64:ff9b::5db8:d822'],
      loopback: ['127.0.0.1', '127.9.9.9', '0.0.0.0', '::', '::1', '::ffff:127.0.0.1', '::7f00:1'],
      private: [
        '10.1.2.3',
        '172.16.0.1',
        '192.168.0.1',
        '100.64.0.1',
        '198.18.0.1',
        '224.0.0.1',
        '255.255.255.255',
      ].concat(['fc00::1', 'fec0::1', 'ff02::1', '2001::1', '64:ff9b:1::1', '4000::1']),
      'link-local': ['169.254.1.1', 'fe80::1', 'fe80::1%eth0', '::ffff:a9fe:101', 'fd00:ec2::254'],
    }),
  )('knows %s addresses', (kind, addresses) => {
    for (const address of addresses) expect([address, classifyAddress(address)]).toEqual([address, kind]);
  });

  it('judges a wrapped IPv4 address as the address itself', () => {
    const firstOctet = fc.constantFrom(0, 8, 10, 100, 127, 169, 172, 192, 240);
    const octet = fc.oneof(fc.nat(255), fc.constantFrom(254, 168, 16, 64));
    fc.assert(
      fc.property(firstOctet, octet, octet, octet, (a, b, c, d) => {
        const hex = `${(a * 256 + b).toString(16)}:${(c * 256 + d).toString(16)}`;
        for (const wrapped of [`::ffff:${hex}`, `::ffff:0:${hex}`, `64:ff9b::${hex}`, `2002:${hex}::1`]) {
          expect(classifyAddress(wrapped)).toBe(classifyAddress(`${a}.${b}.${c}.${d}`));
        }
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

describe('refusals', () => {
  it('names the range and how to allow it', () => {
    expect(addressRefusal('wiki.example.test', '10.1.2.3', [])).toMatch(/10\.1\.2\.3\/32.*Settings → Allowed networks/);
    expect(addressRefusal('wiki.example.test', '::ffff:10.1.2.3', ['fc00::/7', '10.0.0.0/8'])).toBeNull();
  });

  it('lets no range allow a link-local address', () => {
    expect(literalAddressRefusal('http://169.254.1.1/', ['0.0.0.0/0', '169.254.0.0/16'])).toMatch(/never/);
    expect(literalAddressRefusal('http://[fe80::1]/', ['::/0'])).toMatch(/never/);
  });

  it.each(['2130706433', '0x7f.1', '017700000001', '127.1', '[::1]', 'LOCALHOST.', 'app.localhost', 'a@127.0.0.1'])(
    'sees loopback in %s',
    (host) => {
      expect(literalAddressRefusal(`http://${host}:8080/mcp`, [])).toMatch(/loopback/);
      expect(literalAddressRefusal(`http://${host}:8080/mcp`, ['127.0.0.0/8', '::1/128'])).toBeNull();
    },
  );

  it('leaves other names to the connection', () => {
    expect(literalAddressRefusal('https://localhost.example.test/mcp', [])).toBeNull();
  });
});

it('takes only unambiguous CIDR ranges', () => {
  expect(['10.0.0.0/8', '127.0.0.1/32', 'fc00::/7'].every(isCidr)).toBe(true);
  expect(['', '10.0.0.1', '10/8', '010.0.0.0/8', '10.0.0.0/33', 'fc00::/129', 'intranet/8'].filter(isCidr)).toEqual([]);
});
