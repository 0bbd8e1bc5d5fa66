import type { Collector } from '../inspect-context';

export const collectRelease: Collector<'release'> = async () => ({ notApplicable: 'PLACEHOLDER' });
