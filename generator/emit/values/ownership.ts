// Finds the declarations that only one piece of code needs.

/** As `GeneratedModule` spells its names. Users' text that looks like one can only make a declaration shared. */
const NAME = /\b[a-z][A-Za-z]*\d+\b/g;
const SHARED = -1;

/** The declarations that `code` names. */
export function namesIn(code: string, declarations: Map<string, string>): string[] {
  return (code.match(NAME) ?? []).filter((name) => declarations.has(name));
}

/** For each scope, the names that it leads to and that neither another scope nor `elsewhere` does. */
export function privateNames(declarations: Map<string, string>, scopes: string[], elsewhere: string): string[][] {
  const owners = new Map<string, number>();
  const claims: [code: string, owner: number][] = [[elsewhere, SHARED]];
  for (const [index, scope] of scopes.entries()) claims.push([scope, index]);
  for (const [code, claimant] of claims) {
    for (const name of namesIn(code, declarations)) {
      const known = owners.get(name);
      if (known === claimant || known === SHARED) continue;
      const owner = known === undefined ? claimant : SHARED;
      owners.set(name, owner);
      claims.push([declarations.get(name) as string, owner]);
    }
  }
  const owned = scopes.map((): string[] => []);
  for (const [name, owner] of owners) owned[owner]?.push(name);
  return owned;
}
