import { answerScrape } from '@/lib/metrics/answer-scrape';

export const dynamic = 'force-dynamic';

export function GET(request: Request): Promise<Response> {
  return answerScrape(request);
}
