'use client';

import { useMutation } from '@tanstack/react-query';
import { FileArchive, FileText, KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { fetchFile, urlOf } from '@/components/api/client';
import { saveFile } from '@/components/api/save-file';
import { toastError } from '@/components/api/toast-error';
import { Button } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';

/** Fetches first, because a plain link would show no progress, and would save a refusal as a failed download. */
function SaveButton({ url, icon, children }: { url: string; icon: ReactNode; children: string }): ReactNode {
  const save = useMutation({ mutationFn: () => fetchFile(url), onSuccess: saveFile, onError: toastError });
  return (
    <Button size="sm" pending={save.isPending} onClick={() => save.mutate()}>
      {!save.isPending && icon}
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
