import { Composer, CST, isScalar, Lexer, Parser, visit, type Document } from 'yaml';
import { IMPORT_LIMITS, pastLimit } from '../limits';
import { positionOf, syntaxError, withPlainSpaces, type ParsedDocument } from './syntax';

/** The library's own messages quote the input. */
const CAUSES: Record<string, string> = {
  TAB_AS_INDENT: 'indent with spaces, not tabs',
  BAD_INDENT: 'the indentation does not line up, or a bracket is not closed',
  BAD_DQ_ESCAPE: 'a backslash inside double quotes must be doubled',
  BAD_SCALAR_START: 'a value that starts with @, % or ` needs quotes',
  MISSING_CHAR: 'a quote, colon, comma or dash is missing',
};

/** The syntax tree, with limits checked while it grows: composing it is recursive and slow. */
function* tokensOf(text: string, mostTokens: number): Generator<CST.Token> {
  const parser = new Parser();
  let tokens = 0;
  let aliases = 0;
  let previous = '';
  for (const token of new Lexer().lex(text)) {
    if (++tokens > mostTokens) throw pastLimit('yamlTokens', mostTokens);
    if (previous !== CST.SCALAR && token.startsWith('*') && ++aliases > IMPORT_LIMITS.yamlAliases)
      throw pastLimit('yamlAliases');
    previous = token;
    yield* parser.next(token);
    if (parser.stack.length > IMPORT_LIMITS.nesting + 2) throw pastLimit('nesting');
  }
  yield* parser.end();
}

function valueOf(document: Document, text: string): unknown {
  const invalid = (offset: number | undefined, cause: string) =>
    syntaxError('YAML', ...positionOf(text, offset ?? 0), cause);
  const [error] = document.errors;
  if (error?.code === 'RESOURCE_EXHAUSTION') throw pastLimit('nesting');
  if (error)
    throw invalid(error.pos[0], CAUSES[error.code] ?? 'check the indentation, and quote values that hold ": "');

  const anchors = new Set<string | undefined>();
  visit(document, {
    Alias(_, alias) {
      if (!anchors.has(alias.source))
        throw invalid(alias.range?.[0], 'an alias has no anchor; quote values that start with *');
    },
    Value(_, node) {
      anchors.add(node.anchor);
      // A version such as 1.10 or an id such as 007 must reach the server as it was written.
      if (isScalar(node) && typeof node.value === 'number' && String(node.value) !== node.source)
        node.value = node.source;
    },
  });
  // Not the library's check for repeated keys, which takes quadratic time.
  visit(document, {
    Map(_, map) {
      const seen = new Set<unknown>();
      for (const key of map.items.map((pair) => pair.key).filter(isScalar)) {
        if (seen.has(key.value)) throw invalid(key.range?.[0], 'a key is given twice; remove or rename one');
        seen.add(key.value);
      }
    },
  });
  try {
    return document.toJS({ maxAliasCount: IMPORT_LIMITS.yamlAliases + 1 });
  } catch (cause) {
    if (cause instanceof ReferenceError || cause instanceof RangeError) throw pastLimit('yamlAliases');
    throw invalid(0, 'a merge key (<<) must point to a map');
  }
}

export function parseYaml(text: string, mostTokens: number = IMPORT_LIMITS.yamlTokens): ParsedDocument {
  const composer = new Composer({ merge: true, uniqueKeys: false, logLevel: 'silent' });
  const documents = [...composer.compose(tokensOf(withPlainSpaces(text), mostTokens))]
    .map((document) => ({ value: valueOf(document, text), start: document.range[0] }))
    .filter(({ value }) => value !== null);
  const [first, second] = documents;
  if (second)
    throw syntaxError('YAML', ...positionOf(text, second.start), 'a second document begins; import each by itself');
  return { value: first?.value };
}
