import type { Prober } from '../access-context';

export const runMatrix: Prober<'matrix'> = async () => ({ notApplicable: 'PLACEHOLDER' });
