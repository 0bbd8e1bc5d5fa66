/** The way to a sandbox on macOS and Windows. */
export const RUN_IN_DOCKER =
  'Run it in Docker, from a clone of its repository: docker compose -f deploy/compose.yaml up --build';
