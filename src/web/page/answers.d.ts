// What the page sends to the routes and reads from them, for the type checker. docs/workbench-internals.md describes them.

type Source = {
  files: Record<string, string>;
  file: string;
  level?: number;
  axioms?: string;
  variant?: string;
};
type Subject = { source: Source; reference?: string };
type Position = { source: Source; past: string[] };
type Way = "north" | "east" | "south" | "west";
type Order = { plan: string } | { go: Way } | { cell: string };

type Origin = "named" | "consulted" | "example";
/** A served file has a `path`, and a `stamp` while it is on disk. */
type Given = {
  name: string;
  text: string;
  editable?: string;
  origin: Origin;
  bytes?: string | null;
  path?: string;
  stamp?: string;
};
type Backed = { key: string; text: string | null; stamp: string | null; writer: string };
type BackedChange = { record: Backed; replaces: string | null };
type Listed = {
  title: string | null;
  rows: string[];
  error: string | null;
  saved: { title: string | null; lurd: string }[];
  warnings: string[];
};

type Floor = {
  width: number;
  names: (string | null)[];
  walls: number[];
  targets: [number, string][];
  dead: number[] | null;
};
type Fluent = { text: string; sign?: string; cell?: number; home?: boolean };
type Step = { action: string; letter: string | null; made: Fluent[]; unmade: string[] };
type Precondition = {
  action: string;
  file: string;
  line: number | null;
  head: string;
  conditions: { written: string; filled: string; holds: boolean | null }[];
  bindings: [string, string][];
};
type Walked = {
  start: { board: Floor | null; fluents: Fluent[] } | null;
  steps: Step[];
  refusal: string | null;
  refused: string | null;
  precondition: Precondition | null;
  situation: string;
  possible: string[];
  possible_count: number;
  goal: boolean;
  trouble: string | null;
};

type Prints = Record<string, string | null | undefined>;
type Solved = {
  result: {
    status: string;
    optimal?: string | null;
    moves?: number;
    pushes?: number;
    expanded: number;
    seconds: number;
    reason?: string;
  };
  plan: string[] | null;
  prints: Prints | null;
  warnings: string[];
};

type Finding = {
  severity: "error" | "warning" | "note";
  code: string;
  message: string;
  file: string;
  line?: number;
  column?: number;
  instance?: string;
  trace?: string[];
  disputed?: string;
  advice?: string;
  consequences?: string[];
};
type ReadAxiom = { line: number | null; rows: string[][] };

type Checked = {
  result: {
    states: number;
    complete: boolean;
    matches_reference?: boolean;
    goals?: { goal: string; shortest_plan: number | null; unsolvable: boolean }[];
    mapping?: { pattern: string; meaning: string }[];
    findings: Finding[];
  };
  caveat: string | null;
  agreement: string | null;
  invariants: string | null;
  playable: (string | null)[];
  plan: string[] | null;
  unsolvable: boolean;
  read: string[];
};

type GameRules = { source: Source } | { gomoku: { size: number; exact: boolean } };
type Piece = { sign: string; name: string; owner: number | null };
type Picture = {
  columns: string[];
  rows: string[];
  squares: ({ name: string; piece: Piece | null } | null)[];
};
type Move = { name: string; squares: number[]; origin: number | null; column: boolean; button: boolean };
type GameQuestion = { past: string[]; attempt?: string; why_not?: string; partly?: boolean };
type Game = {
  title: string | null;
  variants: string[];
  warnings: string[];
  players: { name: string; random: boolean }[];
  record: { player: number; name: string }[];
  turn: number | null;
  scores: number[] | null;
  result: string | null;
  moves: Move[];
  picture: Picture | null;
  line: number[];
  remarks: string[];
  refusal: string | null;
};

/** By route: the request and the answer. */
type Routes = {
  files: [object, { files: Given[]; errors: string[] }];
  stamps: [object, { stamps: Record<string, string | undefined> }];
  save: [{ name: string; text: string; stamp?: string; bytes?: string }, { saved: Given | null }];
  backup: [{ profile: string; changes: BackedChange[] }, { conflicts: Backed[] }];
  restore: [{ profile: string }, { records: Backed[] }];
  examples: [object, { files: Given[] }];
  decode: [ArrayBuffer, { text: string; editable?: string; bytes: string | null }];
  encode: [{ bytes: string; text: string }, { bytes: string }];
  levels: [{ source: Source }, { levels: Listed[]; warnings: string[]; read: string[] }];
  walk: [Subject & { past?: string[]; next?: Order[] }, Walked];
  deadlock: [Position, { deadlock: string | null }];
  solve: [Position & { optimize: string; seconds: number }, Solved];
  print: [Position, { prints: Prints; bare: string | null }];
  record: [Position, { text: string | null }];
  check: [{ source: Source; against?: string; states?: number; seconds?: number }, Checked];
  reading: [{ source: Source }, { sections: { heading: string; axioms: ReadAxiom[]; more: number }[] }];
  query: [Position & { goal: string; why: boolean }, { text: string; warnings: string[] }];
  run: [
    { source: Source; program: string },
    { actions: string[]; reason: string | null; warnings: string[] },
  ];
  draw: [Position & { format: string; view: string; dead: boolean }, { bytes: string }];
  report: [{ source: Source; against?: string }, { latex: string }];
  game: [GameRules & GameQuestion, Game];
  think: [GameRules & { past: string[]; seconds: number }, { move: string; reason: string | null }];
};

/** What a back end does: it takes a request's body, and gives the line that answers it. */
type Exchange = (
  route: keyof Routes,
  body: Uint8Array<ArrayBuffer>,
  signal?: AbortSignal,
  onProgress?: (positions: number) => void,
) => Promise<string>;
/** What a Web Worker tells the page: a line of its answer, or at the end what it has thrown and how much memory it has. */
type WorkerReport = { line: string } | { thrown: string | null; megabytes: number };

/** TypeScript's own library lacks this. Its trusted address is taken wherever a string is. */
interface Window {
  trustedTypes?: {
    createPolicy(
      name: string,
      rules: { createScriptURL(): string },
    ): { createScriptURL(url: string): string };
  };
}

/** It lacks JavaScript Promise Integration too. A function that is made `promising` must be awaited. */
declare namespace WebAssembly {
  const promising: (<Exported>(exported: Exported) => Exported) | undefined;
  const Suspending: (new (waited: (address: number) => Promise<void>) => () => void) | undefined;
}
