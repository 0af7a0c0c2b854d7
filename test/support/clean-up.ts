const pending: (() => unknown)[] = [];

/** Runs after the current test file, the last registered first. */
export function onCleanUp(action: () => unknown) {
  pending.push(action);
}

export async function cleanUp() {
  for (const action of pending.splice(0).reverse()) await action();
}
