import type { ReactNode } from 'react';
import type { DiffPart } from './diff-parts';
import { headOf, tailOf } from './excerpt';
import { Revealed } from './revealed';

const CHANGED_LIMIT = 1500;

/** Shortens unchanged text to `context` characters beside each change, and cuts very long changes. */
export function foldParts(parts: DiffPart[], context: number): DiffPart[] {
  return parts.map(({ kind, text }, index) => {
    const same = kind === 'same';
    const head = same && index === 0 && parts.length > 1 ? '' : headOf(text, same ? context : CHANGED_LIMIT);
    const tail = same && index === parts.length - 1 ? '' : tailOf(text, context);
    return { kind, text: head.length + tail.length + 20 < text.length ? `${head} ⋯ ${tail}` : text };
  });
}

function showBlanks(text: string): string {
  if (/[^\t\n\r\p{Zs}]/u.test(text)) return text;
  return text
    .replaceAll(' ', '·')
    .replace(/\p{Zs}/gu, '␣')
    .replaceAll('\t', '→')
    .replaceAll('\r', '␍')
    .replaceAll('\n', '↵\n');
}

export function DiffText({ parts }: { parts: DiffPart[] }): ReactNode {
  return parts.map(({ kind, text }, index) => {
    if (kind === 'same') return <Revealed key={index} text={text} />;
    const content = <Revealed text={showBlanks(text)} />;
    return kind === 'added' ? (
      <ins key={index} className="rounded-xs bg-warning/20 text-fg decoration-warning underline-offset-3">
        {content}
      </ins>
    ) : (
      <del key={index} className="rounded-xs bg-danger/15 text-fg decoration-danger/60">
        {content}
      </del>
    );
  });
}
