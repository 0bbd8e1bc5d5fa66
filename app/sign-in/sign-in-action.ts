'use server';

import { redirect } from 'next/navigation';
import { signInWithPassword } from '@/app/session-actions';
import { sameSitePath } from './same-site-path';

export interface SignInAttempt {
  email: string;
  refusal: string | null;
}

export async function signInFromForm(_previous: SignInAttempt, form: FormData): Promise<SignInAttempt> {
  const email = String(form.get('email') ?? '');
  const refusal = await signInWithPassword(email, String(form.get('password') ?? ''));
  if (refusal) return { email, refusal };
  redirect(sameSitePath(form.get('next')));
}
