// Fetching the app's own pages without leaving this one.

const PATIENCE_MS = 15_000; // a cut network may never answer

function askServer() {
  const address = document.querySelector("[data-still-open]").dataset.stillOpen;
  return fetch(address, { redirect: "manual", signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => null);
}

/** False too while the server cannot be reached. */
export const isSignedOut = async () => (await askServer())?.type === "opaqueredirect";

export const pagesLoad = async () => Boolean((await askServer())?.ok);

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
