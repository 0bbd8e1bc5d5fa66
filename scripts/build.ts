import { ensurePortalBuild } from '@/cli/launcher/build';

await ensurePortalBuild();
