/** As `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Member, Key>(members: Iterable<Member>, keyOf: (member: Member) => Key): Map<Key, Member[]> {
  const groups = new Map<Key, Member[]>();
  for (const member of members) {
    const key = keyOf(member);
    if (!groups.get(key)?.push(member)) groups.set(key, [member]);
  }
  return groups;
}
