import { signedInActor } from '@/app/auth';
import { answer } from '@/lib/api/answer';

function handle(request: Request): Promise<Response> {
  return answer(request, signedInActor);
}

export { handle as DELETE, handle as GET, handle as PATCH, handle as POST, handle as PUT };
