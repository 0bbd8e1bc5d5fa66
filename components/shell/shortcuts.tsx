'use client';

import type { ReactNode } from 'react';
import { Dialog } from '@/components/ui/dialog';
import { Kbd } from '@/components/ui/kbd';

const shortcutsWith = (modifier: string): Record<string, [does: string, ...keys: string[]][]> => ({
  Anywhere: [
    ['Search everything', modifier, 'K'],
    ['Search this list', '/'],
    ['Show these shortcuts', '?'],
    ['Close, or clear the selection', 'Esc'],
  ],
  Findings: [
    ['Next finding', 'J'],
    ['Previous finding', 'K'],
    ['Open it', 'Enter'],
    ['Select it', 'X'],
    ['Acknowledge', 'A'],
    ['Accept risk', 'R'],
    ['Mark false positive', 'F'],
    ['Send the reason', modifier, 'Enter'],
  ],
});

export function Shortcuts({ modifier, onClose }: { modifier: string; onClose: () => void }): ReactNode {
  return (
    // Someone who tries a key while reading this must not triage the finding behind it.
    <div onKeyDown={(event) => event.stopPropagation()}>
      <Dialog
        open
        onOpenChange={onClose}
        title="Keyboard shortcuts"
        description="Single keys are off while you type. A, R and F act on the open finding, else the selection, else the focused row."
      >
        {Object.entries(shortcutsWith(modifier)).map(([heading, shortcuts]) => (
          <section key={heading} className="space-y-1.5 text-[13px]">
            <h3 className="text-xs font-medium text-muted">{heading}</h3>
            <dl className="space-y-1.5">
              {shortcuts.map(([does, ...keys]) => (
                <div key={does} className="flex items-center justify-between gap-4">
                  <dt>{does}</dt>
                  <dd className="flex gap-1">
                    {keys.map((key) => (
                      <Kbd key={key}>{key}</Kbd>
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </Dialog>
    </div>
  );
}
