import type { Prober } from '../access-context';

export const probeAgent: Prober<'agent'> = async () => ({ notApplicable: 'PLACEHOLDER' });
