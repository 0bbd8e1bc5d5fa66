import type { AST } from '@eslint-community/regexpp';

export const MAX_STEPS = 4000;
const PREFERRED = [...'a1A0bcdefxyzBCDEFXYZ23456789_-./:@ '];
const CLASSES = { digit: /\d/, space: /\s/, word: /\w/ };

/** Text that the pattern matches, but for its lookarounds. Null when it would be too long. */
export function sampleOf(tree: AST.Pattern, extra: number): string | null {
  let steps = 0;
  let wanted = extra;
  const groups = new Map<AST.Node, string>();
  const write = (node: AST.Node | undefined): string => {
    if (!node || ++steps > MAX_STEPS) return '';
    switch (node.type) {
      case 'Pattern':
      case 'Group':
      case 'CapturingGroup': {
        const text = write(node.alternatives.find(({ elements }) => elements.some(isText)) ?? node.alternatives[0]);
        groups.set(node, text);
        return text;
      }
      case 'Alternative':
        return node.elements.map(write).join('');
      case 'Quantifier': {
        let text = '';
        for (let count = 0; count < node.max && (count < node.min || wanted > 0) && steps <= MAX_STEPS; count++) {
          const part = write(node.element);
          if (count >= node.min) wanted -= part.length || 1;
          text += part;
        }
        return text;
      }
      case 'Backreference': {
        const text = groups.get([node.resolved].flat()[0] ?? node) ?? '';
        steps += text.length;
        return text;
      }
      case 'Character':
        return String.fromCodePoint(node.value);
      case 'CharacterClass':
      case 'CharacterSet':
        return [...PREFERRED, ...firstsOf(node)].find((character) => allows(node, character)) ?? '';
      default:
        return '';
    }
  };
  const text = write(tree);
  return steps > MAX_STEPS ? null : text;
}

function isText(node: AST.Node): boolean {
  return node.type !== 'Assertion';
}

function firstsOf(node: AST.Node): string[] {
  if (node.type === 'Character') return [String.fromCodePoint(node.value)];
  if (node.type === 'CharacterClassRange') return firstsOf(node.min);
  return node.type === 'CharacterClass' ? node.elements.slice(0, 4).flatMap(firstsOf) : [];
}

function allows(node: AST.Node, character: string): boolean {
  const code = character.codePointAt(0) ?? 0;
  switch (node.type) {
    case 'Character':
      return node.value === code;
    case 'CharacterClassRange':
      return node.min.value <= code && code <= node.max.value;
    case 'CharacterClass':
      return node.elements.some((element) => allows(element, character)) !== node.negate;
    case 'CharacterSet':
      if (node.kind === 'any') return true;
      // The parser has checked that this is one property escape, which cannot backtrack.
      if (node.kind === 'property') return hasProperty(node.raw, character);
      return CLASSES[node.kind].test(character) !== node.negate;
    default:
      return false;
  }
}

function hasProperty(escape: string, character: string): boolean {
  try {
    return new RegExp(escape, 'u').test(character);
  } catch {
    return false;
  }
}
