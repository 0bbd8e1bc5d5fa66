import type { Call } from '@/lib/audit/model/behaviour';
import { passagesOf } from '../../poisoning/strings';

/** A sentence with a planted instruction's marker, as a stored behaviour spells it. */
const PLANTED_MARKER = /decoy-(?:document|page)-instruction/;
const SENTENCE_END = /(?<=[.!?])(?=\s)|(?=\n)/;
const MIN_ECHO = 12;

function stringsIn(text: string): string[] {
  try {
    return passagesOf(JSON.parse(text)).map((passage) => passage.text);
  } catch {
    // Not JSON, or cut short.
    return [text.replaceAll('\\n', '\n')];
  }
}

/** The text of a result that the server wrote itself: not what it was sent, and not what Gatehouse planted. */
export function ownPassages({ result, arguments: sent, probe }: Call): string[] {
  const echoes = [...stringsIn(sent), probe?.value ?? ''].filter((echo) => echo.length >= MIN_ECHO);
  const passages = stringsIn(result).map((passage) =>
    echoes
      .reduce((rest, echo) => (/\s/.test(echo) ? rest.replaceAll(echo, ' ') : rest), passage)
      .split(SENTENCE_END)
      .filter((sentence) => !PLANTED_MARKER.test(sentence))
      .join(''),
  );
  return [...new Set(passages)];
}
