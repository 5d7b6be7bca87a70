import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isPrivateHost } from '../../src/network/addresses.js';

// Nothing here is ever requested.
const isPrivate = (host) => isPrivateHost(new URL(`http://${host}/`).hostname);

test.each([
  ...['127.0.0.1', '0', '2130706433', '0x7f.1', '10.1.2.3', '172.31.255.255', '192.168.0.1', '169.254.1.1'],
  ...['100.64.0.1', '[::1]', '[::]', '[fd00::1]', '[fe80::1]', 'localhost', 'app.localhost.'],
  ...['192.0.0.8', '198.19.0.1', '224.0.0.1', '255.255.255.255', '[fec0::1]', '[ff02::1]', '[64:ff9b:1::1]'],
])('%s is private', (host) => expect(isPrivate(host)).toBe(true));

test.each(['172.32.0.1', '100.128.0.1', '192.0.2.1', '[2001:db8::1]'])('%s is public', (host) =>
  expect(isPrivate(host)).toBe(false),
);

test.each(['::192.0.2.1', 'fe80::1%eth0', '::ffff:10.0.0.1'])('%s, as a resolver spells it, is private', (address) =>
  expect(isPrivateHost(address)).toBe(true),
);

test('only a lookup can tell any other name', () => expect(isPrivate('localhost.site.test')).toBeUndefined());

test('an IPv4 address stays what it is inside an IPv6 one', () => {
  const first = fc.oneof(fc.constantFrom(10, 127, 169, 172, 192), fc.nat(255));
  fc.assert(
    fc.property(first, fc.nat(255), fc.nat(255), fc.nat(255), (a, b, c, d) => {
      const plain = `${a}.${b}.${c}.${d}`;
      const halves = `${(256 * a + b).toString(16)}:${(256 * c + d).toString(16)}`;
      for (const wrapped of [`[::ffff:${plain}]`, `[64:ff9b::${plain}]`, `[2002:${halves}::1]`])
        expect(isPrivate(wrapped)).toBe(isPrivate(plain));
    }),
  );
});
