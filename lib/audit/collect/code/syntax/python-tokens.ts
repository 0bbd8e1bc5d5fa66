import { positionOf, type Position } from './tree';

/** A string is OPEN, then its fixed pieces and its fields in parentheses, then CLOSE. */
export const [OPEN, PIECE, CLOSE, NUMBER, NEWLINE, END] = ['#open', '#piece', '#close', '#number', '#line', '#end'];

export interface Token {
  text: string;
  isName: boolean;
  /** Of a piece or a number. */
  value: string;
  at: Position;
}

const BLANK = /[ \t\f]*(?:#[^\n]*)?/y;
const WORD = /[\w\x80-\uffff]+/y;
const DIGITS = /0[xob][\da-f_]+|\.?\d[\d_]*\.?[\d_]*(?:e[+-]?\d+)?j?/iy;
const OPERATOR = /\.\.\.|->|(?:\*\*|\/\/|<<|>>|[-+*/%@&|^<>=!:])=?|[()[\]{},;.~]/y;
const PLAIN_TEXT = /[^\\'"{}\n]+/y;
const PREFIX = /^[rbuft]{1,2}$/i;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\n': '', '\\': '\\', "'": "'", '"': '"' };

class Scanner {
  readonly tokens: Token[] = [];
  private index = 0;
  private line = 1;
  private lineStart = 0;

  constructor(private readonly text: string) {}

  /** Reads to the end of the text, or to the end of the expression in a field of a string. */
  code(inField: boolean): void {
    for (let depth = 0; ;) {
      this.skip(BLANK);
      const at = positionOf(this.line, this.index - this.lineStart);
      const first = this.text[this.index];
      if (first === undefined) return;
      if (first === '\n' || (first === '\\' && this.text[this.index + 1] === '\n')) {
        if (first === '\\') this.index++;
        else if (depth === 0 && !inField) this.endLine();
        this.step();
      } else if (first === '"' || first === "'") this.string('', at);
      else if (!this.word(at)) {
        const operator = this.take(OPERATOR);
        if (!operator) throw new SyntaxError(`Line ${this.line} is not Python.`);
        if (inField && depth === 0 && /^([}!=]|:=?)$/.test(operator)) return void (this.index -= operator.length);
        if ('([{'.includes(operator)) depth++;
        else if (')]}'.includes(operator)) depth--;
        this.add(operator, at);
      }
    }
  }

  endLine(): void {
    if (this.tokens.length > 0 && this.tokens.at(-1)?.text !== NEWLINE) this.add(NEWLINE);
  }

  private add(text: string, at = 0, value = '', isName = false): void {
    this.tokens.push({ text, isName, value, at });
  }

  private skip(pattern: RegExp): void {
    pattern.lastIndex = this.index;
    if (pattern.test(this.text)) this.index = pattern.lastIndex;
  }

  private take(pattern: RegExp): string {
    const start = this.index;
    this.skip(pattern);
    return this.text.slice(start, this.index);
  }

  private step(): string {
    const character = this.text[this.index++];
    if (character === undefined) throw new SyntaxError('A string does not end.');
    if (character === '\n') [this.line, this.lineStart] = [this.line + 1, this.index];
    return character;
  }

  private word(at: Position): boolean {
    const digits = this.take(DIGITS);
    const word = digits || this.take(WORD);
    const next = this.text[this.index];
    if (digits) this.add(NUMBER, at, digits);
    else if ((next === '"' || next === "'") && PREFIX.test(word)) this.string(word.toLowerCase(), at);
    // Python takes look-alike letters in a name for the plain ones.
    else if (word) this.add(word.normalize('NFKC'), at, '', true);
    return word !== '';
  }

  private string(prefix: string, at: Position): void {
    const mark = this.text.charAt(this.index);
    const quote = this.text.startsWith(mark.repeat(3), this.index) ? mark.repeat(3) : mark;
    const [raw, hasFields] = [prefix.includes('r'), /[ft]/.test(prefix)];
    this.index += quote.length;
    this.add(OPEN, at);
    let piece = this.take(PLAIN_TEXT);
    for (; !this.text.startsWith(quote, this.index); piece += this.take(PLAIN_TEXT)) {
      const character = this.step();
      const next = this.text.charAt(this.index);
      if (character === '\n' && quote === mark) throw new SyntaxError('A string does not end.');
      if (character === '\\' && hasFields && !raw && next === 'N') this.skip(/N\{[^}\n]*\}/y);
      else if (character === '\\' && next !== '{' && next !== '}') {
        this.step();
        piece += (raw ? undefined : ESCAPES[next]) ?? character + next;
      } else if (!hasFields || !'{}'.includes(character)) piece += character;
      else if (next === character) piece += this.step();
      else {
        if (piece) this.add(PIECE, at, piece);
        piece = '';
        this.field();
      }
    }
    this.index += quote.length;
    if (piece) this.add(PIECE, at, piece);
    this.add(CLOSE);
  }

  private field(): void {
    this.add('(');
    this.code(true);
    this.add(')');
    for (let character; (character = this.step()) !== '}';) if (character === '{') this.field();
  }
}

/** Indentation is the column of a line's first token. Throws if the text is not Python. */
export function tokensOf(text: string): Token[] {
  const scanner = new Scanner(text.replace(/\r\n?/g, '\n'));
  scanner.code(false);
  scanner.endLine();
  return scanner.tokens;
}
