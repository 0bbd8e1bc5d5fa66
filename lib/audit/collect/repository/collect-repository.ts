import type { Collector } from '../inspect-context';

export const collectRepository: Collector<'repository'> = async () => ({ notApplicable: 'PLACEHOLDER' });
