import { HOSTS, ORIGINS, SWITCH } from "../../app/flag-values.ts";
import type { Flags } from "../../app/flags.ts";

export const ACCESS_FLAGS = {
  allowOrigin: { name: "allow-origin", value: ORIGINS, help: "let this web origin call" },
  allowHost: { name: "allow-host", value: HOSTS, help: "answer to this Host" },
  allowAnonymous: {
    name: "allow-anonymous",
    value: SWITCH,
    default: false,
    help: "serve the network with no authentication",
  },
} satisfies Flags;
