import type { ReactNode } from 'react';
import { CopyButton } from './copy-button';

export function Digest({
  value,
  length = 12,
  label = 'Copy digest',
}: {
  value: string;
  length?: number;
  label?: string;
}): ReactNode {
  return (
    <span className="inline-flex items-center gap-0.5 whitespace-nowrap">
      <bdi title={value} className="font-mono text-xs">
        {value.replace(/^(?:hmac-)?sha\d+[:-]/, '').slice(0, length)}
      </bdi>
      <CopyButton value={value} label={label} />
    </span>
  );
}
