'use server';

import { signIn, SignInRefused, signOut } from './auth';

/** Why the sign-in was refused, or null once the session's cookie is set. */
export async function signInWithPassword(email: string, password: string): Promise<string | null> {
  try {
    await signIn('credentials', { email, password, redirect: false });
    return null;
  } catch (error) {
    if (error instanceof SignInRefused) return error.reason;
    throw error;
  }
}

export async function signOutOfPortal(): Promise<void> {
  await signOut({ redirect: false });
}
