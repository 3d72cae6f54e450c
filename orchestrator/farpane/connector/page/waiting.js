// Moves on once the request has been answered on a phone, or has expired.
let submitted = false;

async function ask() {
  const waiting = await fetch(`${location.pathname}/waiting`)
    .then((response) => response.json())
    .catch(() => true);
  if (submitted) return;
  if (waiting === false) location.replace(location.pathname);
  else setTimeout(ask, 1000);
}

// The form's own answer leads to the client, which must not be sent the code twice.
addEventListener("submit", () => (submitted = true));
setTimeout(ask, 1000);
