import type { Found, Reading } from './found';

const CARD = /(?<![\w.-])(?:[2-6]\d{3}([ -]?)\d{4}\1\d{4}\1\d{4}|3[47]\d{2}([ -]?)\d{6}\2\d{5})(?![\w-]|\.\d)/g;
const ISSUED = /^(?:4|5[1-5]|2[2-7]|3[47]|35|6011|6[245])/;
const CARD_WORD = /card|\b(?:cc|pan|cvv|cvc|visa|amex)(?:\b|_)|ccn/i;
/** Payment providers' test numbers: patterned ones, and the well-known rest. */
const TEST_CARD =
  /(\d)\1{4}|(\d\d)\2{3}|1234567|^(?:378282246310005|371449635398431|378734493671000|6011000990139424|3566002020360505|5105105105105100|4012888888881881|5200828282828210|2223003122003222|4000056655665556|4917610000000000|5425233430109903|4263982640269299|4532015112830366)$/;
const SSN = /(?<![\w-])(?!000|666|9|123-45|078-05)\d{3}-(?!00)\d{2}-(?!0000)\d{4}(?![\w-])/g;
const SSN_WORD = /(?<![a-z])ssn|social.?security/i;
const EMAIL_DOMAIN = /(?<=[\w+])@(?:[a-z0-9-]{1,63}\.){1,5}[a-z]{2,20}\b/gi;
const RESERVED_DOMAIN = /[@.](?:example\.\w+|example|test|invalid|localhost|test\.com)$/i;
const PERSONAL_FIELD =
  /(?<![a-z])(?:phone|mobile|birth|dob(?![a-z])|street|postcode|postal|zip.?code|ssn|iban|passport|salary|diagnosis|billing|address(?![a-z])(?<!(?:mail|ip|mac).?address))/i;
/** Fewer are contacts or an illustration. */
const BULK = 10;
const SEVERAL = 3;

function passesLuhn(digits: string): boolean {
  const doubled = [...digits].reverse().map((digit, place) => Number(digit) * (place % 2 ? 2 : 1));
  return doubled.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0;
}

const record = (kind: string, certainty: Found['certainty'], start: number, length: number): Found => ({
  ...{ kind, category: 'customer-records', certainty },
  ...{ start, end: start + length },
});

/** Card numbers, identity numbers and lists of people. A number counts only beside a word that says what it is. */
export function* findRecords(text: string, reading: Reading): Generator<Found> {
  const heading = reading.tabular ? text.slice(0, 1000) : '';
  const isCalled = (word: RegExp, at: number): boolean =>
    word.test(heading) || word.test(text.slice(Math.max(0, at - 100), at));
  const numbered = (kind: string, matches: RegExpExecArray[], isSure: boolean): Found[] => {
    const isCertain =
      !reading.explains && isSure && (reading.tabular || new Set(matches.map(([value]) => value)).size >= SEVERAL);
    return matches.map(({ 0: value, index }) => record(kind, isCertain ? 'certain' : 'possible', index, value.length));
  };

  const candidates = [...text.matchAll(CARD)].filter(({ index }) => isCalled(CARD_WORD, index));
  const cards = candidates.filter(([written]) => {
    const digits = written.replace(/\D/g, '');
    return ISSUED.test(digits) && passesLuhn(digits) && !TEST_CARD.test(digits);
  });
  // One number in ten passes the check by chance, so a column of ids has some that do.
  if (cards.length * 4 > candidates.length) yield* numbered('payment card number', cards, true);
  const ids = [...text.matchAll(SSN)].filter(({ index }) => isCalled(SSN_WORD, index));
  yield* numbered('social security number', ids, ids.length >= SEVERAL);
  if (reading.tabular) yield* findPeople(text);
}

function* findPeople(text: string): Generator<Found> {
  const addresses = new Map<string, number>();
  for (const { 0: domain, index } of text.matchAll(EMAIL_DOMAIN)) {
    const address = (/(?<![\w.+-])[\w.+-]*$/.exec(text.slice(Math.max(0, index - 40), index))?.[0] ?? '') + domain;
    if (!addresses.has(address)) addresses.set(address, index);
  }
  const [first] = addresses.values();
  if (first === undefined || addresses.size < BULK) return;
  if (!PERSONAL_FIELD.test(text.slice(0, 1000) + text.slice(Math.max(0, first - 1000), first + 500))) return;
  const real = [...addresses.keys()].filter((address) => !RESERVED_DOMAIN.test(address));
  yield record('list of people with personal details', real.length >= BULK ? 'certain' : 'possible', first, 1);
}
