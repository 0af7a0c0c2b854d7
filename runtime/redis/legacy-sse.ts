// Takes `POST /messages` to the replica that has its /sse stream.

import type { Principal } from "../api/context.ts";
import { refusal } from "../protocol/faults.ts";
import type { Host } from "../transports/host.ts";
import { type Http, JSON_TYPE } from "../transports/http/http.ts";
import { streamIdOf, UNKNOWN_STREAM } from "../transports/http/legacy-sse.ts";
import { readMessage, refuseRequest } from "../transports/http/respond.ts";
import type { Mesh } from "./mesh.ts";

interface Post {
  target: string;
  principal: Principal | undefined;
}

interface Response {
  status: number;
  body: string | undefined;
}

/** Call it once the routes are there. */
export function relayMessages(host: Host, mesh: Mesh): void {
  const { site } = host;
  const route = site.endpoints.get("/messages")?.methods.get("POST");
  if (route === undefined) return;

  site.route("POST", "/messages", (http) => {
    const holder = mesh.holderOf(streamIdOf(http));
    if (holder === undefined) return route(http);
    readMessage(http, host, async (_, text) => {
      try {
        const post: Post = { target: http.target, principal: http.principal };
        const response = await mesh.ask<Response>(holder, "post", post, text);
        if (response === undefined) throw refusal(404, UNKNOWN_STREAM);
        http.respond(response.status, response.body, JSON_TYPE);
      } catch (thrown) {
        refuseRequest(http, host, thrown);
      }
    });
  });

  // The route runs as for a request made here, with its own check of the principal.
  mesh.on<Post>("post", (post, text) => new Promise<Response>((resolve) => route(relayedPost(post, text, resolve))));
}

function relayedPost({ target, principal }: Post, text: string, onResponse: (response: Response) => void): Http {
  return {
    method: "POST",
    target,
    principal,
    grant: undefined,
    isClosed: false,
    header: () => undefined,
    setResponseHeader() {},
    readBody: (_, onBody) => onBody(text),
    respond: (status, body) => onResponse({ status, body }),
    openStream() {
      throw new Error("A message for /sse is answered on that stream.");
    },
    onClose() {},
  };
}
