export function Avatar({ project }: { project: string }) {
  return (
    <span class="avatar" aria-hidden="true" style={{ "--hue": hue(project) }}>
      {project.match(/[\p{L}\p{N}]/u)?.[0] ?? "~"}
    </span>
  );
}

/** A project keeps its colour from one visit to the next. */
function hue(project: string): number {
  return Array.from(project).reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 0);
}
