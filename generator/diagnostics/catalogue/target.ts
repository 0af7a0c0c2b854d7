import type { Problem } from "../diagnostic.ts";

const FIX = "remove it, or build for Node, without --target fetch";

export function tagNeedsNode(tag: string, needs: string): Problem {
  return { code: "NB701", message: `@${tag} needs ${needs}, which --target fetch does not have`, fix: FIX };
}

export function contextUseNeedsNode(member: string): Problem {
  return {
    code: "NB702",
    message: `${member}() of Context needs memory between requests, which --target fetch does not have`,
    fix: FIX,
  };
}
