import { ensureClient } from '@/cli/launcher/build';

await ensureClient();
