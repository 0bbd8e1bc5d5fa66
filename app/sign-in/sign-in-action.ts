'use server';

import { redirect } from 'next/navigation';
import { signInWithPassword } from '@/app/session-actions';
import { textOf } from '@/components/forms/form-text';
import { sameSitePath } from './same-site-path';

interface SignInAttempt {
  email: string;
  refusal: string | null;
}

export async function signInFromForm(_previous: SignInAttempt, form: FormData): Promise<SignInAttempt> {
  const email = textOf(form, 'email');
  const refusal = await signInWithPassword(email, textOf(form, 'password'));
  if (refusal) return { email, refusal };
  redirect(sameSitePath(form.get('next')));
}
