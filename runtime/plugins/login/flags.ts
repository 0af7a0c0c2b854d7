import { text } from "../../app/flag-values.ts";
import type { Flags } from "../../app/flags.ts";
import { SCOPES } from "../auth/token-flags.ts";

export const LOGIN_FLAGS = {
  provider: { name: "login", value: text("provider"), help: "sign people in at github, google or an OpenID issuer" },
  allow: {
    name: "login-allow",
    value: { ...text("user"), isList: true },
    help: "admit this address, @domain or user id",
  },
  scopes: { name: "login-scopes", value: SCOPES, help: "what else to ask of the provider" },
  stateDir: { name: "state-dir", value: text("path"), help: "where sign-ins are kept without Redis" },
} satisfies Flags;
