// Tells the server that a page is open. A session ends soon after its last page has closed.

const EVERY_MS = 5 * 60 * 1000;
const address = document.querySelector("[data-still-open]").dataset.stillOpen;

// With the network down, the next one will do.
const tell = () => fetch(address, { redirect: "manual" }).catch(() => {});

tell();
setInterval(tell, EVERY_MS);
