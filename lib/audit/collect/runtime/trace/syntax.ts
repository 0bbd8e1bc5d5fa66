/** One system call as strace prints it. */
export interface SystemCall {
  name: string;
  /** As printed, and not yet decoded. */
  args: string[];
  /** As printed: a number, perhaps with a descriptor's path. `?` when the call never returned. */
  result: string;
  /** Such as ENOENT. */
  error: string | null;
}

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', v: '\v', f: '\f' };
const OPENERS = '([{';
const CLOSERS = ')]}';

/** strace prints bytes as C does. Those that are not UTF-8 become U+FFFD. */
function unescape(text: string): string {
  if (!text.includes('\\')) return text;
  const bytes = text.replace(/\\(?:([0-7]{1,3})|(.)|$)/g, (_, octal?: string, letter: string = '') =>
    octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (ESCAPES[letter] ?? letter),
  );
  return Buffer.from(bytes, 'latin1').toString('utf8');
}

/** Where a string or a descriptor's path ends; the text's end if it was cut. */
function closingAt(text: string, opening: number): number {
  const closer = text[opening] === '"' ? '"' : '>';
  let at = opening + 1;
  while (at < text.length && text[at] !== closer) at += text[at] === '\\' ? 2 : 1;
  return Math.min(at, text.length);
}

function opensText(text: string, at: number): boolean {
  // `1<<3` is a shift, and `3</tmp>` a descriptor.
  return text[at] === '"' || (text[at] === '<' && text[at + 1] !== '<' && text[at - 1] !== '<');
}

function splitArguments(text: string): string[] {
  const args: string[] = [];
  let depth = 0;
  let start = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text.charAt(at);
    if (opensText(text, at)) at = closingAt(text, at);
    else if (OPENERS.includes(char)) depth++;
    else if (CLOSERS.includes(char)) depth--;
    else if (char === ',' && depth === 0) {
      args.push(text.slice(start, at).trim());
      start = at + 1;
    }
  }
  return [...args, text.slice(start).trim()];
}

/** The result is found from the end, so that it is read even when the middle of a long line was left out. */
function resultAt(text: string): number {
  // A path in the result has no `<` of its own, but may hold " = ".
  const hasPath = text.endsWith('>') || text.endsWith('>(deleted)');
  return text.lastIndexOf(' = ', hasPath ? text.lastIndexOf('<') : text.length);
}

/** Null for anything but `name(arguments) = result`. */
export function parseCall(text: string): SystemCall | null {
  const name = /^\w{1,32}(?=\()/.exec(text)?.[0];
  const equals = resultAt(text);
  if (name === undefined || equals < 0) return null;
  const result = text.slice(equals + 3);
  const args = splitArguments(text.slice(name.length + 1, text.lastIndexOf(')', equals)));
  return { name, args, result, error: /^(?:-1|\?) (E\w+)/.exec(result)?.[1] ?? null };
}

/** Every string in an argument, decoded. One that was truncated gives its start. */
export function stringsIn(arg = ''): string[] {
  const strings: string[] = [];
  for (let at = arg.indexOf('"'); at >= 0;) {
    const end = closingAt(arg, at);
    strings.push(unescape(arg.slice(at + 1, end)));
    at = arg.indexOf('"', end + 1);
  }
  return strings;
}

/** What a descriptor stands for: `3</tmp/a>` gives `/tmp/a`, and a socket `socket:[inode]`. */
export function targetOf(descriptor = ''): string | null {
  const opening = descriptor.indexOf('<');
  return opening < 0 ? null : unescape(descriptor.slice(opening + 1, closingAt(descriptor, opening)));
}

export interface Endpoint {
  address: string;
  port: number;
}

/** Quotes in the data that a call sends are escaped, so the data cannot pass for an address. */
const SOCKET_ADDRESS =
  /sin6?_port=htons\((\d+)\), (?:sin_addr=inet_addr\(|sin6_flowinfo=htonl\(\d+\), inet_pton\(AF_INET6, )"([\da-f:.]+)"/g;

export function endpointsIn(text: string): Endpoint[] {
  return [...text.matchAll(SOCKET_ADDRESS)].map(([, port, address = '']) => ({
    address: address.replace(/^::ffff:(?=\d+\.)/, ''),
    port: Number(port),
  }));
}
