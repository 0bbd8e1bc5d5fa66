import type { Prober } from '../access-context';

export const probeBoundary: Prober<'boundary'> = async () => ({ notApplicable: 'PLACEHOLDER' });
