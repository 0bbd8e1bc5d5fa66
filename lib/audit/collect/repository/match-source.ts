import type { Collector } from '../inspect-context';

export const matchSource: Collector<'sourceMatch'> = async () => ({ notApplicable: 'PLACEHOLDER' });
