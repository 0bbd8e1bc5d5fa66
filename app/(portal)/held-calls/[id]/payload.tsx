import type { ReactNode } from 'react';
import { ServerText } from '@/components/text/server-text';

/** The limit is on lines too, at this many characters each. */
const LINE_CHARACTERS = 50;

/** Whole, and with nothing folded away or scrolled out of sight, since the approval covers all of it. */
export function Payload({ json }: { json: string }): ReactNode {
  const text = JSON.stringify(JSON.parse(json), null, 2);
  return (
    <div className="rounded-md border bg-canvas p-3 text-[13px]">
      <ServerText mono limit={LINE_CHARACTERS * text.length} text={text} />
    </div>
  );
}
