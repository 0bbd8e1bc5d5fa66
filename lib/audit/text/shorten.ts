/** At most `max` UTF-16 units, ending in an ellipsis when cut, and never cut inside a character. */
export function shorten(text: string, max: number): string {
  return text.length <= max ? text : `${text.slice(0, characterStart(text, max - 1))}…`;
}

/** The offset itself, or the one before when it falls between the halves of a surrogate pair. */
export function characterStart(text: string, offset: number): number {
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff ? offset - 1 : offset;
}

/** A name that a server chose, as a message shows it. */
export function quoted(name: string): string {
  return `"${shorten(name, 80)}"`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
