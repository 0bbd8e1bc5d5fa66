'use client';

import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import type { Role } from '@/lib/access/permissions';

export type SignInAs = (role: Role) => Promise<string | null>;

const NO_ANSWER = 'Gatehouse did not answer. Check that the demo is still running.';

/** Signs in to a sample account, and then opens `path`. */
export function useRoleSwitch(signInAs: SignInAs): UseMutationResult<void, Error, { role: Role; path: string }> {
  return useMutation({
    async mutationFn({ role, path }) {
      const refusal = await signInAs(role).catch(() => NO_ANSWER);
      if (refusal) throw new Error(refusal);
      // A full load, so that nothing which the last role read stays in memory.
      window.location.assign(path);
    },
  });
}
