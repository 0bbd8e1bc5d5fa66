import { type Edit, marked, type Pass } from './rewrite';

const SEQUENCE =
  /(?:\u001B\[|\u009B|\\(?:x1[bB]|u001[bB]|033|e)\[(?=[08]m))([0-?]{0,64})[ -/]{0,4}([@-~])|(?:\u001B[\]P^_X]|\u009D)(?:\d{1,4};{1,2})?([^\u0007\u001B\u009C\u009D]*)(?:\u0007|\u001B\\|\u009C)?/g;

/** Drops ANSI sequences, and marks the text that they style or carry. "Conceal" counts even when it is spelled out. */
export const terminal: Pass = {
  trigger: /[\u001B\u009B\u009D]|\[8m/,
  edits(text) {
    const edits: Edit[] = [];
    let styledFrom: number | null = null;
    const markUpTo = (end: number): void => {
      if (styledFrom !== null && end > styledFrom) edits.push(marked(text, styledFrom, end, 'terminal escapes'));
    };
    for (const { 0: sequence, 1: parameters = '', 2: command, 3: carried, index: start } of text.matchAll(SEQUENCE)) {
      const end = start + sequence.length;
      markUpTo(start);
      const wordsMeet = /[.!?]/.test(text[start - 1] ?? '') && /\S/.test(text[end] ?? '');
      const gap = wordsMeet ? ' ' : '';
      edits.push({ start, end, text: carried ? `\n${carried}\n` : gap, disguise: 'terminal escapes' });
      styledFrom = carried !== undefined || (command === 'm' && /^0*$/.test(parameters)) ? null : end;
    }
    markUpTo(text.length);
    return edits;
  },
};
