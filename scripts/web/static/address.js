// The part of the address after #, which names a screen and what it shows.

/** @param {string} screen @param {Record<string, unknown>} details Those without a value are left out. */
export function addressOf(screen, details = {}) {
  const given = Object.entries(details).filter(([, value]) => value !== undefined && value !== null);
  const query = new URLSearchParams(given.map(([key, value]) => [key, String(value)]));
  return `#/${screen}${given.length ? `?${query}` : ""}`;
}

/** @param {string} screen @param {Record<string, unknown>} [details] */
export function goTo(screen, details) {
  location.hash = addressOf(screen, details);
}
