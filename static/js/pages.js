// Fetching one of the app's own pages, to show a part of it in this one.

const PATIENCE_MS = 15_000; // a cut network may never answer

/** Resolves to { page, url }, where `url` follows any redirect. There is no page after a failure. */
export async function fetchPage(address) {
  try {
    const response = await fetch(address, { signal: AbortSignal.timeout(PATIENCE_MS) });
    const page = response.ok ? new DOMParser().parseFromString(await response.text(), "text/html") : null;
    return { page, url: response.url };
  } catch {
    return { page: null, url: null };
  }
}
