import type { Collector } from '../inspect-context';

export const describeImage: Collector<'image'> = async () => ({ notApplicable: 'PLACEHOLDER' });
