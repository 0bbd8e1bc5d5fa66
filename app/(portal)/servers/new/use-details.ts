import { useState } from 'react';
import type { Credential } from './credential-fields';

interface Typed {
  /** Null until it is typed over the name that the preview proposes. */
  name: string | null;
  ownerId: string;
  credentials: Credential[];
}

export type Details = Typed & { change: (next: Partial<Typed>) => void };

/** What is entered below the preview. The page holds it, since the preview decides which form and fields are shown. */
export function useDetails(): Details {
  const [typed, setTyped] = useState<Typed>({ name: null, ownerId: '', credentials: [] });
  return { ...typed, change: (next) => setTyped((now) => ({ ...now, ...next })) };
}
