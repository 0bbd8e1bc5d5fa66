import { answerRegistry } from '@/lib/registries/serve/answer';

export { answerRegistry as GET, answerRegistry as OPTIONS };
