/** A path on one line. What does not fit is cut from its start, since its end says the most. */
export function Path({ path }: { path: string }) {
  return (
    <small class="path">
      <bdi>{path}</bdi>
    </small>
  );
}

/** The folder, with its closing slash, and the name in it. */
export function splitPath(path: string): [string, string] {
  const cut = path.lastIndexOf("/") + 1;
  return [path.slice(0, cut), path.slice(cut)];
}
