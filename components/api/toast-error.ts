import { toast } from 'sonner';

/** For an action that has no form to show its error in. */
export function toastError({ message }: Error): void {
  toast.error(message);
}
