const PROBLEMS: Record<string, string> = {
  NotAllowedError: "The microphone is blocked. Allow it in the browser’s settings for this site.",
  NotFoundError: "This device has no microphone.",
};

export interface Recording {
  /** Settles once it has stopped, which a phone call can also bring about. */
  audio: Promise<Blob>;
  stop(): void;
}

export async function record(): Promise<Recording> {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch((error) => {
    throw new Error(PROBLEMS[error.name] ?? `The microphone could not be opened: ${error.message}`);
  });
  const recorder = new MediaRecorder(stream, { audioBitsPerSecond: 48_000 });
  const audio = new Promise<Blob>((resolve) => {
    recorder.ondataavailable = ({ data }) => {
      for (const track of stream.getTracks()) track.stop();
      resolve(data);
    };
  });
  recorder.start();
  return { audio, stop: () => recorder.stop() };
}
