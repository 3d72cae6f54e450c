// Turns a photo into one that a model takes as an image.

// Models scale a larger one down anyway, and refuse one of more than 5 MB in base64.
const LONGEST_SIDE = 2048;
const LARGEST_BYTES = 3_500_000;
const UNDERSTOOD = /^image\/(png|jpeg|webp)$/;

// Chrome on Windows gives a HEIC file no type.
export const isHeic = (file: File) => /^image\/hei[cf]/.test(file.type) || /\.hei[cf]$/i.test(file.name);

/** A JPEG of a HEIC or oversized photo. Anything else, and whatever this browser cannot decode, comes back as it is. */
export async function fitForAgent(file: File): Promise<File> {
  if (!UNDERSTOOD.test(file.type) && !isHeic(file)) return file;
  const photo = await createImageBitmap(file).catch(() => null);
  if (!photo) return file;
  try {
    const scale = Math.min(1, LONGEST_SIDE / Math.max(photo.width, photo.height));
    if (scale === 1 && file.size <= LARGEST_BYTES && !isHeic(file)) return file;
    return new File([await asJpeg(photo, scale)], file.name.replace(/(\.\w+)?$/, ".jpg"));
  } finally {
    photo.close();
  }
}

function asJpeg(photo: ImageBitmap, scale: number): Promise<Blob> {
  const canvas = new OffscreenCanvas(Math.ceil(photo.width * scale), Math.ceil(photo.height * scale));
  const pen = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  // JPEG would make what is transparent black.
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.imageSmoothingQuality = "high";
  pen.drawImage(photo, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: "image/jpeg", quality: 0.88 });
}
