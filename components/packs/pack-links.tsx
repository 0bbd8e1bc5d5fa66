'use client';

import { FileArchive, FileText, KeyRound } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { urlOf } from '@/components/api/client';
import { Button } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { messageOf } from '@/lib/platform/errors';

/** Fetched first, because a plain link would show no progress, and would save a refusal as a failed download. */
async function save(url: string): Promise<void> {
  const response = await fetch(url).catch(() => {
    throw new Error('Gatehouse did not answer. Check that it is running, then try again.');
  });
  if (!response.ok) {
    const reply = await response.json().catch(() => null);
    throw new Error(reply?.error?.message ?? `Gatehouse answered with status ${response.status}.`);
  }
  const link = document.createElement('a');
  link.download = /filename="([^"]+)"/.exec(response.headers.get('content-disposition') ?? '')?.[1] ?? '';
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function SaveButton({ url, icon, children }: { url: string; icon: ReactNode; children: string }): ReactNode {
  const [pending, setPending] = useState(false);
  function start(): void {
    setPending(true);
    void save(url)
      .catch((error: unknown) => toast.error(messageOf(error)))
      .finally(() => setPending(false));
  }
  return (
    <Button size="sm" pending={pending} onClick={start}>
      {!pending && icon}
      {children}
    </Button>
  );
}

export function PublicKeyButton(): ReactNode {
  return (
    <SaveButton url={urlOf('GET /signing-key', {})} icon={<KeyRound aria-hidden />}>
      Public key
    </SaveButton>
  );
}

interface PackLinksProps {
  /** Of an approval or a rejection. */
  decisionId: string;
  /** Where the page does not offer it already. */
  withKey?: boolean;
  className?: string;
}

export function PackLinks({ decisionId: id, withKey, className }: PackLinksProps): ReactNode {
  return (
    <div role="group" aria-label="Decision pack" className={cn('flex flex-wrap gap-2', className)}>
      <Button asChild size="sm">
        <a href={`/decisions/${id}/report`}>
          <FileText aria-hidden />
          Printable report
        </a>
      </Button>
      <SaveButton url={urlOf('GET /decisions/{id}/pack', { id })} icon={<FileArchive aria-hidden />}>
        Signed archive
      </SaveButton>
      {withKey && <PublicKeyButton />}
    </div>
  );
}
