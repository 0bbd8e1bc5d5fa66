import type { Prober } from '../access-context';

export const probeLocalAccess: Prober<'localAccess'> = async () => ({ notApplicable: 'PLACEHOLDER' });
