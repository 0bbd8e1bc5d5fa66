import type { Collector } from '../inspect-context';

export const scanForLeaks: Collector<'leaks'> = async () => ({ notApplicable: 'PLACEHOLDER' });
