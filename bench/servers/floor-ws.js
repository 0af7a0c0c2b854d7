// The floor on a WebSocket, through the library that nbmcp uses.

import { createServer } from "node:http";
import { WebSocketServer } from "ws";
import { listen } from "./common.js";
import { answer } from "./floor-answers.js";

const server = createServer();
new WebSocketServer({ server }).on("connection", (socket) => {
  const send = (/** @type {string} */ message) => message === "" || socket.send(message);
  socket.on("message", (data) => answer(data.toString(), send, send));
});
listen(server);
