import { useApi } from '@/components/api/hooks';

/** Why no link that sets a password can be made, or false. */
export function usePasswordsOff(): string | false {
  const passwords = useApi('GET /single-sign-on', {}).data?.passwords;
  return passwords === false && 'Passwords are off. People get in through a mapped group.';
}
