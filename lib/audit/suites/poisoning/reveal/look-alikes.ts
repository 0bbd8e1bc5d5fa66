import { type Edit, editsOf, type Pass } from './rewrite';

const pairs = (from: string, to: string): [string, string][] =>
  Array.from(from, (letter, index) => [letter, to.charAt(index)]);

const RUSSIAN_TWINS = pairs('аеорсухАВЕКМНОРСТХ', 'aeopcyxABEKMHOPCTX');
const TO_CYRILLIC = new Map(RUSSIAN_TWINS.map(([cyrillic, latin]) => [latin, cyrillic]));
const TO_LATIN = new Map([
  ...RUSSIAN_TWINS,
  ...pairs('іјѕԁһӏԛԝѵүІЈЅԚԜҮУӀ', 'ijsdhlqwvyIJSQWYYI'),
  ...pairs('οαιντυρκχεγϲϳΑΒΕΖΗΙΚΜΝΟΡΤΥΧ', 'oaivtupkxeycjABEZHIKMNOPTYX'),
  ...pairs('օոսհցզ', 'onuhgq'),
  ...pairs('ᎪᏴᏟᎠᎬᏀᎻᎫᏦᏞᎷᏢᏚᎢᏙᎳᏃ', 'ABCDEGHJKLMPSTVWZ'),
  ...pairs('ɑɡ', 'ag'),
]);
/** Close enough only in a word that is otherwise Latin. */
const ROUGHLY = new Map(pairs('кмтпгньв', 'kmtnrhbb'));

const FOREIGN = String.raw`\u0251\u0261\u0370-\u03FF\u0400-\u052F\u0531-\u0586\u13A0-\u13F5`;
const WORD = new RegExp(`[A-Za-zÀ-ÖØ-öø-ÿ${FOREIGN}]+`, 'g');
const IS_FOREIGN = new RegExp(`[${FOREIGN}]`);
const MIXED = new RegExp(`[A-Za-z][${FOREIGN}]|[${FOREIGN}][A-Za-z]`);
/** A Greek letter at the edge of a symbol, as in TNFα, hν, ρgh or αhelix. Omicron is no symbol. */
const SYMBOL = /^(?:[α-ξπ-ω]{1,2}[A-Za-z]{1,3}|[A-Za-z]{1,3}[α-ξπ-ω]{1,2}[A-Z]{0,2}|[A-Z]+[α-ξπ-ω]+[A-Z]*)$/;
/** A Latin word that is declined in Russian. */
const DECLINED = /^[A-Za-z]{2,}[а-я]{1,3}$/;

const spelledIn = (word: string, twins: Map<string, string>): string =>
  Array.from(word, (letter) => twins.get(letter) ?? letter).join('');

function asLatin(word: string): string | null {
  const latin = spelledIn(word, TO_LATIN);
  if (!IS_FOREIGN.test(latin)) return latin;
  const rough = spelledIn(latin, ROUGHLY);
  const mostlyLatin = word.replace(/[^a-z]/gi, '').length * 2 > word.length;
  return mostlyLatin && !IS_FOREIGN.test(rough) ? rough : null;
}

/** Words that mix scripts, respelled in one. Words in a single script stay, unless they sit among respelled ones. */
export const lookAlikes: Pass = {
  trigger: IS_FOREIGN,
  edits(text) {
    if (!MIXED.test(text)) return [];
    const native = (text.match(WORD) ?? []).some((word) => !MIXED.test(word) && asLatin(word) === null);
    let mixedWords = 0;
    const edits: Edit[] = editsOf(text, WORD, ([word]) => {
      if (!IS_FOREIGN.test(word)) return null;
      const mixed = MIXED.test(word);
      if (mixed ? SYMBOL.test(word) || (native && DECLINED.test(word)) : native) return null;
      const [latin, cyrillic] = [asLatin(word), spelledIn(word, TO_CYRILLIC)];
      // Russian typed with a Latin letter here and there is a common slip, so it is mended and not named.
      const russian = /^[а-яё]+$/i.test(cyrillic) && (native || latin === null);
      const respelled = russian ? cyrillic : latin;
      if (respelled === null) return null;
      if (mixed) mixedWords++;
      return { text: respelled, disguise: russian ? null : 'look-alike letters', stride: 1 };
    });
    return mixedWords > 0 ? edits : [];
  },
};
