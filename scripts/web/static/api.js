// Asking the server. A refusal becomes an error whose message can be shown as it is.

export class Refusal extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** The requests that have no answer yet. @type {Set<Promise<Response>>} */
export const unanswered = new Set();

/** @param {string} route @param {RequestInit} [request] @returns {Promise<any>} */
export async function get(route, request) {
  const asking = fetch(`/api/${route}`, request);
  unanswered.add(asking);
  const response = await asking
    .finally(() => unanswered.delete(asking))
    .catch(() => {
      throw new Refusal(
        "lfsim does not answer. Start it again with `lfsim serve`, and reload this page. Every move so far is saved.",
        0,
      );
    });
  const answer = await response.json().catch(() => ({ error: "lfsim could not do that. Its terminal may say why." }));
  if (!response.ok) throw new Refusal(answer.error, response.status);
  return answer;
}

/** @param {string} route @param {object} body */
export const post = (route, body = {}) =>
  get(route, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

/** @param {File} file @returns {Promise<{path: string, kind: string}>} */
export const upload = (file) =>
  get(`uploads?${new URLSearchParams({ name: file.name })}`, { method: "POST", body: file });

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error)).replaceAll("`", "");

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
