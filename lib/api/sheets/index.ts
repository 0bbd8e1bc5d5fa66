import { installationSheets } from './installation';
import { peopleSheets } from './people';
import { reviewSheets } from './reviews';
import { serverSheets } from './servers';
import { trafficSheets } from './traffic';

/** The lists that also answer as CSV. */
export const SHEETS = [...serverSheets, ...reviewSheets, ...trafficSheets, ...peopleSheets, ...installationSheets];
export type SheetRoute = (typeof SHEETS)[number]['route'];
