// From a URI to the resource that it names.

import { after, type Eventually, type Registry } from "../../app/registry.ts";
import type { ServiceKey } from "../../app/services.ts";
import type { JsonRecord } from "../../execute/call.ts";
import type { Operation } from "../../execute/operation.ts";
import type { ResourceAddress } from "../../execute/program.ts";
import type { Viewer } from "../../protocol/channel.ts";
import { Refusal } from "../../values/contract.ts";
import { canonicalUri } from "../../values/uri.ts";
import { matchTemplate } from "./uri-template.ts";

export interface Match {
  resource: Operation;
  variables: JsonRecord;
}

/** The resource at each URI, as this viewer finds it. */
export type Locate = (viewer: Viewer, uris: string[]) => Eventually<(Match | undefined)[]>;

export const LOCATOR: ServiceKey<Locate> = { name: "resource locator" };

/** A fixed URI wins. Of the templates that match, the first whose variables fit their types wins. Hidden ones do not count. */
export function createLocator(addresses: ResourceAddress[], registry: Registry): Locate {
  const fixed = new Map(
    addresses.filter(({ template }) => !template).map(({ uri, name }) => [canonicalUri(uri), name]),
  );
  const templates = addresses.filter(({ template }) => template);

  /** The best first. Past `most` that fit, it looks no further. */
  function matchesOf(given: string, most: number): Match[] {
    const uri = canonicalUri(given);
    const name = fixed.get(uri);
    const fits: Match[] =
      name === undefined ? [] : [{ resource: registry.resources.find(name) as Operation, variables: {} }];
    const misfits: Match[] = [];
    for (const { name, template = [] } of templates) {
      if (fits.length >= most) break;
      const variables = matchTemplate(template, uri);
      if (variables === undefined) continue;
      const resource = registry.resources.find(name) as Operation;
      (resource.accept(variables) instanceof Refusal ? misfits : fits).push({ resource, variables });
    }
    return misfits.length === 0 ? fits : [...fits, ...misfits];
  }

  return (viewer, uris) => {
    if (!registry.restricts(viewer)) return uris.map((uri) => matchesOf(uri, 1)[0]);
    const candidates = uris.map((uri) => matchesOf(uri, Number.POSITIVE_INFINITY));
    const names = candidates.flat().map(({ resource }) => resource.name);
    return after(registry.visibleAmong(viewer, "resource", names), (visible) =>
      candidates.map((matches) => matches.find(({ resource }) => visible.has(resource.name))),
    );
  };
}
