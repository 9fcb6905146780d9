// Opening the camera.

export const STALLED_MS = 3000; // without a picture; a guess

const CAUSES = { NotAllowedError: "denied", SecurityError: "denied", NotFoundError: "missing" };

/** Resolves to a stream, or throws an Error whose message is insecure, denied, missing or busy. */
export async function openCamera() {
  if (!window.isSecureContext) throw new Error("insecure");
  try {
    return await navigator.mediaDevices.getUserMedia({
      video: { facingMode: "user", width: { ideal: 640 }, height: { ideal: 480 } },
    });
  } catch (error) {
    throw new Error(CAUSES[error.name] ?? "busy", { cause: error });
  }
}

/** A shutter, a privacy key or another app mutes a camera. It is then open, but sends nothing. */
export const isMuted = (stream) => Boolean(stream?.getVideoTracks()[0]?.muted);
