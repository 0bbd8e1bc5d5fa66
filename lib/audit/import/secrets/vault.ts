import { SECRET_PLACEHOLDER, type ExposedSecret } from '@/lib/audit/model/launch';
import { findTokens, type SecretSpan } from './find';
import { placeholderName } from './names';

/** Holds the values taken out of one server's source, each under a name of its own. */
export class Vault {
  readonly exposed: ExposedSecret[] = [];
  private readonly names = new Map<string, string>();
  private readonly usedNames: Set<string>;

  /** Placeholders already in `written` keep their names, since their values are stored elsewhere. */
  constructor(written: string) {
    this.usedNames = new Set([...written.matchAll(SECRET_PLACEHOLDER)].map(([, name = '']) => name));
  }

  get inline(): Record<string, string> {
    return Object.fromEntries([...this.names].map(([value, name]) => [name, value]));
  }

  /** Replaces what `find` finds, until it finds no more: taking one secret out can uncover the next. */
  take(text: string, location: ExposedSecret['location'], find: (text: string) => SecretSpan[]): string {
    const spans = find(text);
    if (spans.length === 0) return text;
    const parts = spans.map(
      (span, position) =>
        `${text.slice(spans[position - 1]?.end ?? 0, span.start)}{secret:${this.keep(text, span, location)}}`,
    );
    return this.take(parts.join('') + text.slice(spans.at(-1)?.end), location, find);
  }

  /** Repeats a pass over a whole launch until it takes nothing more, for the same reason. */
  settle<Launch>(launch: Launch, pass: (launch: Launch) => Launch): Launch {
    const next = pass(launch);
    return JSON.stringify(next) === JSON.stringify(launch) ? next : this.settle(next, pass);
  }

  private keep(text: string, span: SecretSpan, location: ExposedSecret['location']): string {
    const value = text.slice(span.start, span.end);
    const known = this.names.get(value);
    if (known) return known;
    const base = placeholderName(findTokens(span.name).length > 0 ? '' : span.name);
    let name = base;
    for (let count = 2; this.usedNames.has(name); count++) name = `${base}_${count}`;
    this.usedNames.add(name);
    this.names.set(value, name);
    this.exposed.push({ location, name, kind: span.kind });
    return name;
  }
}
