// The little of JSON-RPC that `dev` reads, to know which version of the server a message is for.

export interface Message {
  id?: string | number;
  method?: string;
  params?: { requestId?: string | number; requestState?: string; taskId?: string; uri?: string };
  result?: { requestState?: string; taskId?: string; status?: string };
}

/** The messages of a line or a body. What is malformed has none, and is left for the server to refuse. */
export function readMessages(text: string): Message[] {
  try {
    return [JSON.parse(text.replace(/^\uFEFF/, ""))].flat().filter((message) => message instanceof Object);
  } catch {
    return [];
  }
}

export function isRequest({ id, method }: Message): boolean {
  return typeof method === "string" && (typeof id === "string" || typeof id === "number");
}

export function writeMessage(message: object): string {
  return JSON.stringify({ jsonrpc: "2.0", ...message });
}

export const LISTEN = "subscriptions/listen";
export const LISTEN_ACKNOWLEDGED = "notifications/subscriptions/acknowledged";

/** For a message whose effect lasts, what it sets. A new server is sent the last message under each name. */
export function settingOf({ method, params }: Message): string | undefined {
  if (method === "resources/subscribe" || method === "resources/unsubscribe") return `subscription ${params?.uri}`;
  return ["initialize", "notifications/initialized", "logging/setLevel"].find((name) => name === method);
}
