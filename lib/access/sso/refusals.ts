/** The sign-in page is told only the code, so that no link can put words on it. */
export const REFUSALS = {
  'not-set-up': 'Single sign-on is not set up here.',
  expired: 'This sign-in took too long, or began in another browser. Try again.',
  declined: 'Your identity provider did not let you in. Try again, or ask its admin to assign you to Gatehouse.',
  'provider-failed':
    'Gatehouse could not complete the sign-in with your identity provider. Try again; an admin finds the cause in its log.',
  'too-many-groups':
    'Your identity provider left out your groups, as you are in too many. Ask its admin to send only those assigned to Gatehouse.',
  'no-email': 'Your identity provider sent no email address. Ask its admin to release the email claim to Gatehouse.',
  'no-group': 'You are in no group that has access to Gatehouse. Ask an admin to add you to one, or to map yours.',
  'unverified-email':
    'An account or an invitation has your email address, but your identity provider has not verified the address. Verify it there, then try again.',
  'other-identity':
    'The account with your email address is linked to another identity. Ask an admin to unlink it under People.',
  disabled: 'Your account is disabled. Ask an admin to enable it.',
} as const;
export type Refusal = keyof typeof REFUSALS;

export class SsoRefused extends Error {
  override name = 'SsoRefused';

  constructor(readonly refusal: Refusal) {
    super(REFUSALS[refusal]);
  }
}

/** By name, because Next bundles this module once per route. */
export function isSsoRefused(error: unknown): error is SsoRefused {
  return error instanceof Error && error.name === 'SsoRefused';
}

export function refusalText(code: unknown): string | null {
  return typeof code === 'string' && Object.hasOwn(REFUSALS, code) ? REFUSALS[code as Refusal] : null;
}
