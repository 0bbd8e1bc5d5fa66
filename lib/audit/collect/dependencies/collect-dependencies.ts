import type { Collector } from '../inspect-context';

export const collectDependencies: Collector<'dependencies'> = async () => ({ notApplicable: 'PLACEHOLDER' });
