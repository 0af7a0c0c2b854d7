// The flags of servers that take tokens which others issue.

import { type RepeatedKind, text } from "../../app/flag-values.ts";
import type { Flags } from "../../app/flags.ts";

/** RFC 6749, section 3.3. */
const SCOPE = /^[!#-[\]-~]+$/;

export const SCOPES: RepeatedKind<string> = {
  placeholder: "a,b",
  optionType: "string",
  expected: "scopes with commas between them",
  isList: true,
  read: (given) => (SCOPE.test(given) ? given : undefined),
};

export const RESOURCE_FLAGS = {
  publicUrl: { name: "public-url", value: text("url"), help: "where clients reach the server" },
  issuer: { name: "issuer", value: text("url"), help: "where clients sign in, if not at --jwt-issuer" },
  defaultScopes: { name: "default-scopes", value: SCOPES, help: "the scopes that clients ask for at first" },
  scopePrefix: {
    name: "scope-prefix",
    value: { ...text("text"), expected: "the beginning of a scope", read: SCOPES.read },
    help: "what the issuer puts before each scope",
  },
} satisfies Flags;

export const JWT_FLAGS = {
  issuer: { name: "jwt-issuer", value: text("url"), help: "accept JWTs from this issuer" },
  audiences: { name: "jwt-audience", value: { ...text("text"), isList: true }, help: "made for this audience" },
  clientIds: {
    name: "jwt-client-id",
    value: { ...text("client-id"), isList: true },
    help: "or, if they have no audience, for this client",
  },
  jwksUrl: { name: "jwks-url", value: text("url"), help: "where the issuer's keys are" },
  scopeClaims: {
    name: "scope-claim",
    value: { ...text("name"), isList: true },
    help: "the claim with the scopes, if not scope or scp",
  },
  introspectionUrl: { name: "introspection-url", value: text("url"), help: "ask here about opaque tokens" },
} satisfies Flags;
