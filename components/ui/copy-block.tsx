import type { ReactNode } from 'react';
import { CopyButton } from './copy-button';

export function CopyBlock({ text, label }: { text: string; label: string }): ReactNode {
  return (
    <div className="flex items-start gap-2 rounded-md border bg-canvas p-3">
      <pre className="min-w-0 flex-1 font-mono text-xs/6 whitespace-pre-wrap wrap-anywhere">{text}</pre>
      <CopyButton value={text} label={label} />
    </div>
  );
}
