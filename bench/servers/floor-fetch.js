// The floor as a function from a web `Request` to a `Response`.

import { answer } from "./floor-answers.js";
import { serveFetch } from "./serve-fetch.js";

serveFetch(async (request) => {
  const body = await request.text();
  return new Promise((resolve) => {
    let events = "";
    /** @param {string} message */
    const notify = (message) => {
      events += `data: ${message}\n\n`;
    };
    /** @param {string} message */
    const reply = (message) => {
      const [text, type] = events
        ? [`${events}data: ${message}\n\n`, "text/event-stream"]
        : [message, "application/json"];
      resolve(new Response(text, { headers: { "Content-Type": type } }));
    };
    answer(body, reply, notify);
  });
});
