import type { Repository, Signal } from '@/lib/audit/model/repository';
import { messageOf } from '@/lib/platform/errors';

export type Signals = Repository['signals'];

export const yes = (detail: string): Signal => ({ answer: 'yes', detail });
export const no = (detail: string): Signal => ({ answer: 'no', detail });
/** It was looked up, and there is nothing to judge by. */
export const untold = (detail: string): Signal => ({ answer: 'unknown', detail });
export const unchecked = (cause: unknown): Signal => ({ ...untold(messageOf(cause)), unchecked: true });
