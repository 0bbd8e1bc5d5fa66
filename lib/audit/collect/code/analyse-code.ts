import type { Collector } from '../inspect-context';

export const analyseCode: Collector<'code'> = async () => ({ notApplicable: 'PLACEHOLDER' });
