// What a file's name says.

/** @param {string} name */
export const isProlog = (name) => /\.pl$/i.test(name);

/** @param {string} name */
export const isPddl = (name) => /\.pddl$/i.test(name);

/** @param {string} name */
export const isTheory = (name) => /\.(pl|tex|fol|pddl)$/i.test(name);

/**
 * Whether it has axioms in logic. Levels are kept in .txt and .md files too, so those are told by their text.
 * @param {string} name
 * @param {string} text
 */
export const isDocument = (name, text) =>
  /\.(tex|fol)$/i.test(name) || (/\.(md|markdown|txt)$/i.test(name) && /\bposs\s*\(/i.test(text));

/** @param {string} name */
export const isGame = (name) => /\.(hrf|zrf)$/i.test(name);

/** @param {string} name */
export const mayHaveLevels = (name) => !isGame(name);

/** @param {string} name */
export const baseName = (name) => name.replace(/^.*[\\/]/, "");

/** @param {string} name */
export const stem = (name) => baseName(name).replace(/\.[^.]*$/, "");

/**
 * Puts words before the extension.
 * @param {string} name
 * @param {string} words
 */
export const qualified = (name, words) => name.replace(/(\.[^.\\/]*)?$/, (extension) => words + extension);

/** @param {string} name */
export const isAbsolute = (name) => /^([a-z]:)?[\\/]/i.test(name);

/**
 * The name as it is wished, or else with a number.
 * @param {string} wish
 * @param {(name: string) => boolean} isTaken
 */
export function firstFreeName(wish, isTaken) {
  let name = wish;
  for (let number = 2; isTaken(name); number++) name = qualified(wish, ` ${number}`);
  return name;
}

/**
 * The name for a text that came without one. Its ending decides how the server reads it.
 * @param {string} text
 */
export function nameFor(text) {
  const code = text.replace(/^[ \t]*[%;].*/gm, "");
  if (/\(\s*define\s*\(\s*(domain|problem)\s/i.test(code)) return "pasted.pddl";
  if (/\(\s*(game|define)\s/i.test(code)) return "pasted.zrf";
  if (/\brole\(/.test(code) && /\blegal\(/.test(code)) return "pasted.hrf";
  if (/\bposs\b/i.test(code) && !code.includes(":-")) {
    if (/\\(equiv|iff|supset|implies|\w*arrow)\b/.test(code)) return "pasted.tex";
    if (/[≡↔→⊃]|[=-]>/.test(code)) return "pasted.fol";
  }
  return /^\s*:-|^(?!do\()[a-z]\w*\(.*\)\s*(\.|:-)/m.test(code) ? "pasted.pl" : "pasted.sok";
}

/** The files of links that were opened are in folders of this name, with a number from the second on. */
export const LINK_FOLDER = "link";

/**
 * The folder of the link that a file came with, if any.
 * @param {string} name
 */
export function linkFolderOf(name) {
  return name.match(`^(${LINK_FOLDER}(?: \\d+)?)/`)?.[1];
}
