import { Refusal } from "./socket";

interface Options {
  signal?: AbortSignal;
  onProgress?(share: number): void;
}

/** Posts bytes and returns the JSON answer. Unlike fetch, XMLHttpRequest reports an upload's progress. */
export function transfer<Result>(
  address: string,
  body: Blob,
  { signal, onProgress }: Options = {},
): Promise<Result> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open("POST", address);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onProgress?.(loaded / total);
    request.onloadend = () => {
      const { status, response } = request;
      if (status < 300 && response) resolve(response);
      else if (response?.message) reject(new Refusal(response.message, response.reason));
      else if (status) reject(new Error(`A proxy answered in Farpane’s place, with status ${status}.`));
      else reject(new Error("The connection dropped before it was sent."));
    };
    signal?.addEventListener("abort", () => request.abort());
    request.send(body);
  });
}
