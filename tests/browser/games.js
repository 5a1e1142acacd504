// Playing in the Games view.

export const square = (page, name) => page.locator(`#grid [aria-label^="${name}:"]`);
export const moves = (page) => page.locator("#record li");

/** Clicks each square in turn, and waits for the move. */
export async function move(page, ...names) {
  const count = await moves(page).count();
  for (const name of names) await square(page, name).click();
  await moves(page).nth(count).waitFor();
}
