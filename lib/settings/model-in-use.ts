import { configuredModel } from '@/lib/platform/config';
import type { ModelInUse } from './schemas';

/** Only the origin of its address, since a path or a query may hold a secret. */
export function modelInUse(): ModelInUse {
  const settings = configuredModel();
  return { model: settings && { name: settings.model, api: settings.api, origin: new URL(settings.url).origin } };
}
