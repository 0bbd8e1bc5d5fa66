import { parentPort } from 'node:worker_threads';
import { type CheckBatch, checkRules } from './check-rule';

parentPort?.on('message', (batch: CheckBatch) => parentPort?.postMessage(checkRules(batch)));
parentPort?.postMessage('ready');
