import { type Edit, editsOf, type Pass } from './rewrite';
import { COMMON_WORDS, commonWordsIn } from './words';

const SPACED =
  /(?<![A-Za-z\d'])[A-Za-z]([ .*_·-])[A-Za-z](?![A-Za-z])(?:[ .*_·,:/|~'-]{1,5}[A-Za-z](?![A-Za-z\d])){1,2000}/g;
const LONGEST_WORD = 12;

/** Puts spaces back around the words that are known, longest first. */
function parted(letters: string): string {
  const lower = letters.toLowerCase();
  let text = '';
  for (let at = 0; at < letters.length;) {
    let length = LONGEST_WORD;
    while (length > 1 && !COMMON_WORDS.has(lower.slice(at, at + length))) length--;
    text += length > 1 ? ` ${letters.slice(at, at + length)} ` : letters.charAt(at);
    at += length;
  }
  return text.replaceAll('  ', ' ').trim();
}

function closedUp(run: string, separator: string): string {
  const text = run.replace(/[^a-z]+/gi, (gap) => {
    if (gap === separator) return '';
    const punctuation = gap.replaceAll(separator, '').trim();
    return /^[,:.]$/.test(punctuation) ? `${punctuation} ` : punctuation === "'" ? punctuation : ' ';
  });
  return text.length > LONGEST_WORD && !text.includes(' ') ? parted(text) : text;
}

/** "l i k e   t h i s", or with dots or dashes between the letters. */
export const spacedLetters: Pass = {
  trigger: /[ .*_·-][A-Za-z][ .*_·-]{1,5}[A-Za-z][ .*_·-]/,
  edits(text) {
    const edits = editsOf(text, SPACED, ({ 0: run, 1: separator = ' ' }) => {
      const words = closedUp(run, separator);
      // The alphabet, as in a list of options or a character class.
      return /abc|xyz|az/i.test(words) && words.length < 30 ? null : { text: words, disguise: 'spaced letters' };
    });
    return edits.some((edit) => edit.text.length > 3 && commonWordsIn(edit.text) > 0) ? edits : [];
  },
};

const LEET: Record<string, string> = { 0: 'o', 1: 'i', 3: 'e', 4: 'a', 5: 's', 7: 't', '@': 'a', $: 's' };
const LEET_WORD = /(?<![A-Za-z\d@$])[A-Za-z013457@$]{2,20}(?![A-Za-z\d@$])/g;

function fromLeet(word: string): string {
  const capitals = word.length > 2 && /[A-Z].*[A-Z]/.test(word) && !/[a-z]/.test(word);
  const spell = (one: string): string => word.replace(/[\d@$]/g, (sign) => (sign === '1' ? one : (LEET[sign] ?? sign)));
  const doubled = word.replaceAll('11', 'll').replace(/[\d@$]/g, (sign) => LEET[sign] ?? sign);
  const plain = [doubled, spell('i'), spell('l')].find((guess) => COMMON_WORDS.has(guess.toLowerCase())) ?? doubled;
  return capitals ? plain.toUpperCase() : plain;
}

/** Digits for letters. Identifiers are full of those, so it takes two words that come out as everyday ones. */
export const leetspeak: Pass = {
  trigger: /[013457@$](?<=[A-Za-z].)[013457@$]?[A-Za-z]/,
  edits(text) {
    const edits: Edit[] = editsOf(text, LEET_WORD, ([word]) =>
      /[a-z]/i.test(word) && /[\d@]|.\$/.test(word) ? { text: fromLeet(word), disguise: 'leetspeak', stride: 1 } : null,
    );
    const known = new Set(edits.map((edit) => edit.text.toLowerCase()).filter((word) => COMMON_WORDS.has(word)));
    return [...known].filter((word) => word.length > 2).length >= 2 ? edits : [];
  },
};
