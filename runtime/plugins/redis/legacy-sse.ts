// Takes `POST /messages` to the replica that has its /sse stream.

import type { Principal } from "../../api/context.ts";
import type { App } from "../../app/app.ts";
import { httpError } from "../../protocol/errors.ts";
import { type HttpExchange, JSON_TYPE } from "../../transports/http/exchange.ts";
import { readMessage, refuseRequest } from "../../transports/http/respond.ts";
import { streamIdOf, UNKNOWN_STREAM } from "../legacy-sse.ts";
import type { Mesh } from "./mesh.ts";

interface Post {
  target: string;
  principal: Principal | undefined;
}

interface Response {
  status: number;
  body: string | undefined;
}

export function relayMessages(app: App, mesh: Mesh): void {
  app.aroundRoute("POST", "/messages", (route) => {
    // The route runs as for a request made here, with its own check of the principal.
    mesh.on<Post>("post", (post, text) => new Promise<Response>((resolve) => route(relayedPost(post, text, resolve))));
    return (http) => {
      const holder = mesh.holderOf(streamIdOf(http));
      if (holder === undefined) return route(http);
      readMessage(http, app.site, async (_, text) => {
        try {
          const post: Post = { target: http.target, principal: http.principal };
          const response = await mesh.ask<Response>(holder, "post", post, text);
          if (response === undefined) throw httpError(404, UNKNOWN_STREAM);
          http.respond(response.status, response.body, JSON_TYPE);
        } catch (thrown) {
          refuseRequest(http, app.site, thrown);
        }
      });
    };
  });
}

function relayedPost(
  { target, principal }: Post,
  text: string,
  onResponse: (response: Response) => void,
): HttpExchange {
  return {
    method: "POST",
    target,
    principal,
    path: "/messages",
    address: undefined,
    grant: undefined,
    isClosed: false,
    header: () => undefined,
    // A request may hold credentials, which do not go through Redis.
    describe: () => ({ url: `http://localhost${target}`, headers: [], address: undefined }),
    setResponseHeader() {},
    readBody: (_, onBody) => onBody(Buffer.from(text)),
    respond: (status, body) => onResponse({ status, body: body?.toString() }),
    openStream() {
      throw new Error("A message for /sse is answered on that stream.");
    },
    onClose() {},
  };
}
