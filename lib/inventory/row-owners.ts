import { can, type Actor } from '@/lib/access/permissions';
import { listOwners } from '@/lib/access/users';
import type { ImportedServer } from '@/lib/audit/import/result';
import type { Ref } from '@/lib/platform/fields';

interface RowOwner {
  owner: Ref | null;
  /** Why the owner that the row names was not taken. */
  warning: string | null;
}

const EMAIL = /[^\s<>(),;:"]+@[^\s<>(),;:"]+/;
const folded = (name: string) => name.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');

/** Finds the owners that a spreadsheet's rows name, by email or name. With no actor, it is the operator who asks. */
export async function rowOwnerFinder(actor?: Actor): Promise<(server: ImportedServer) => RowOwner> {
  // Someone who may not assign owners learns nothing about who else has an account.
  const onlySelf = actor && !can(actor, 'servers:assign');
  const people = onlySelf ? [actor] : await listOwners();
  return ({ row }) => {
    if (!row?.owner) return { owner: null, warning: null };
    const written = folded(row.owner);
    const email = EMAIL.exec(written)?.[0].replace(/\.$/, '');
    const matches = people.filter((person) => folded(person.email) === email || folded(person.name) === written);
    const [match] = matches;
    if (match && matches.length === 1) return { owner: { id: match.id, name: match.name }, warning: null };
    const cause = onlySelf
      ? 'you own what you add. A reviewer can assign it afterwards'
      : match
        ? `${matches.length} people have that name. Give an email address`
        : 'no active owner, reviewer or admin has that email or name. Correct it, or invite them and assign it afterwards';
    return { owner: null, warning: `The owner "${row.owner}" is not set: ${cause}.` };
  };
}
