'use client';

import { Upload } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { cn } from './cn';
import { useFieldControl } from './field';

interface FileDropProps {
  onFile: (file: File) => void;
  label?: string;
  hint?: ReactNode;
  maxBytes?: number;
  fileName?: string | null;
}

function formatSize(bytes: number): string {
  return bytes < 2 ** 20 ? `${Math.round(bytes / 1024)} KiB` : `${Math.round((bytes / 2 ** 20) * 10) / 10} MiB`;
}

export function FileDrop({
  onFile,
  label = 'Drop a file here, or choose one',
  hint,
  maxBytes = Infinity,
  fileName,
}: FileDropProps): ReactNode {
  const [over, setOver] = useState(false);
  const [error, setError] = useState<string | null>(null);
  function take(files: FileList | null): void {
    const file = files?.[0];
    if (!file) return;
    if (files.length > 1) return setError('Drop one file at a time.');
    if (file.size > maxBytes)
      return setError(`${file.name} is over the limit of ${formatSize(maxBytes)}. Choose a smaller file.`);
    setError(null);
    onFile(file);
  }
  return (
    <label
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        take(event.dataTransfer.files);
      }}
      className={cn(
        'relative flex cursor-pointer flex-col items-center gap-1 rounded-lg border border-dashed border-line-strong px-4 py-6 text-center wrap-anywhere outline-accent hover:bg-subtle has-focus-visible:outline-2',
        over && 'border-accent bg-accent-soft',
      )}
    >
      <input
        type="file"
        {...useFieldControl()}
        className="sr-only"
        onChange={(event) => {
          take(event.target.files);
          // Lets the same file be chosen again once it has been corrected.
          event.target.value = '';
        }}
      />
      <Upload aria-hidden className="mb-1 size-4.5 text-muted" />
      <bdi className="text-[13px] font-medium">{fileName ?? label}</bdi>
      {hint && <span className="text-xs text-muted">{hint}</span>}
      {error && (
        <span role="alert" className="text-xs text-danger">
          {error}
        </span>
      )}
    </label>
  );
}
