import type { Collector } from '../inspect-context';

export const collectAdvisories: Collector<'advisories'> = async () => ({ notApplicable: 'PLACEHOLDER' });
