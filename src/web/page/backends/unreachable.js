/** The server is away, or refuses the page's secret. A notice has said so. */
export class Unreachable extends Error {}
