// Short strings that tell texts apart. They are stored, so they must never change.

const FNV_PRIME = 0x01000193;
const SECOND_MULTIPLIER = 0x5bd1e995;

/**
 * FNV-1a of 32 bits, which is enough to notice a change.
 * @param {string} text
 */
export function checksum(text, multiplier = FNV_PRIME) {
  let value = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    value = Math.imul(value ^ text.charCodeAt(index), multiplier);
  }
  return String(value >>> 0);
}

/**
 * Twice as long, which is enough to name one of millions.
 * @param {string} text
 */
export function fingerprint(text) {
  return `${checksum(text)}-${checksum(text, SECOND_MULTIPLIER)}`;
}
