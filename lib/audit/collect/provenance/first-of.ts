/** The first result with the most telling status. `order` names every status that can occur. */
export function firstOf<Result extends { status: string }>(
  results: Result[],
  order: Result['status'][],
): Result | undefined {
  return order.flatMap((status) => results.filter((result) => result.status === status))[0];
}
