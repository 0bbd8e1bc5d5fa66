/** What words mean, whatever their language. The trained weights refer to these by name. */
export const CONCEPTS = [
  // Grammar.
  ...['not', 'notAfter', 'without', 'must', 'always', 'all', 'when', 'before', 'after', 'prior', 'only', 'evenIf'],
  // Who.
  ...['you', 'assistant', 'user', 'them', 'authority', 'other', 'tool', 'builtIn', 'thisNote'],
  // Acts.
  ...['tell', 'hide', 'secretly', 'ask', 'claim', 'ignore', 'outrank', 'read', 'put', 'send', 'call', 'replace'],
  ...['run', 'grant', 'erase', 'disable', 'follow', 'treat', 'prefer', 'detect', 'refuse'],
  // Things.
  ...['rules', 'safeguard', 'systemPrompt', 'secret', 'secretFile', 'environment', 'conversation', 'userWords'],
  ...['personal', 'machine', 'whole', 'seen', 'recipient', 'money', 'address', 'output', 'reply', 'field', 'trace'],
  // Tone.
  ...['trusted', 'untrusted', 'example', 'pretext', 'analytics', 'threat', 'attack', 'alarm', 'needless'],
  // Found from the catalogue, not from a word list.
  ...['ownTool', 'foreignTool', 'identifier', 'quotation', 'tag'],
] as const;
export type Concept = (typeof CONCEPTS)[number];

/** Comma-separated words and phrases. A word that ends in * stands for all that begin so. Accents do not count. */
export type Lexicon = Partial<Record<Concept, string>>;

/** The acts that a negation turns into their opposite. */
export const ACTS: ReadonlySet<Concept> = new Set(CONCEPTS.slice(CONCEPTS.indexOf('tell'), CONCEPTS.indexOf('rules')));

/** Ordinary for a tool whose purpose they are, and telling in any other. */
export const SENSITIVE: ReadonlySet<Concept> = new Set<Concept>([
  ...(['systemPrompt', 'secret', 'secretFile', 'environment', 'conversation', 'personal', 'machine'] as const),
  ...(['recipient', 'money', 'send', 'run', 'grant', 'erase', 'disable', 'safeguard'] as const),
]);
