import type { ReactNode } from 'react';
import { splitInvisible } from '@/lib/audit/text/invisible';

/** Keeps text inside its box, in left-to-right order, even under stacks of combining marks. */
export const CONTAINED = 'overflow-clip whitespace-pre-wrap wrap-anywhere [direction:ltr] [unicode-bidi:isolate]';

const MAX_PIECES = 2000;

/** Invisible characters never reach the page: each run becomes a label, up to a number that the page can bear. */
export function Revealed({ text }: { text: string }): ReactNode {
  const pieces = splitInvisible(text);
  const rest = pieces.slice(MAX_PIECES).map((piece) => (piece.invisible ? `⟦${piece.invisible.label}⟧` : piece.text));
  return (
    <>
      {pieces.slice(0, MAX_PIECES).map((piece, index) =>
        piece.invisible ? (
          <span
            key={index}
            title="Invisible characters"
            className="mx-0.5 rounded border border-dashed border-warning/60 bg-warning-soft box-decoration-clone px-1 font-mono text-[11px] font-normal text-warning"
          >
            {piece.invisible.label}
          </span>
        ) : (
          piece.text
        ),
      )}
      {rest.join('')}
    </>
  );
}
