//! The end conditions, as they are written.

use super::board::{DirectionId, SquareId, ZrfBoard};
use super::code::Geometry;
use super::names::ZrfNames;
use super::node::{SExpr, ZrfResult};
use crate::logic::{distinct, with_stack};

/// A win, loss, draw or count condition of a Zillions game, with the players that it is for.
pub struct EndCondition {
    pub verdict: EndResult,
    pub players: Vec<u16>,
    pub goal: EndTest,
    /// It cannot be judged before the moves are known.
    pub needs_moves: bool,
    pub is_about_repetition: bool,
}

/// What it means for a player when an end condition holds.
#[derive(Clone, Copy)]
pub enum EndResult {
    Win,
    Loss,
    Draw,
    Count,
}

/// The formula of an end condition.
pub enum EndTest {
    All(Vec<EndTest>),
    Any(Vec<EndTest>),
    Not(Box<EndTest>),
    Stalemated,
    Checkmated,
    Repetition,
    /// An index into [`EndConditions::watched`], for each player.
    Captured(Vec<(u16, usize)>),
    Pieces {
        count: u64,
        piece: Option<u16>,
        of_all_players: bool,
    },
    Absolute {
        occupants: Vec<Occupant>,
        squares: Vec<SquareId>,
        zones: Vec<u16>,
    },
    Relative {
        first: Occupant,
        rest: Vec<(DirectionId, Occupant)>,
    },
}

impl EndTest {
    /// Whether it is, or contains, a test of the wanted kind.
    fn has(&self, is_wanted: fn(&Self) -> bool) -> bool {
        match self {
            Self::All(tests) | Self::Any(tests) => with_stack(|| tests.iter().any(|it| it.has(is_wanted))),
            Self::Not(test) => test.has(is_wanted),
            test => is_wanted(test),
        }
    }
}

/// The piece that a configuration in an end condition requires, or forbids, on a square.
#[derive(Clone, Copy)]
pub struct Occupant {
    pub piece: u16,
    pub owner: Owner,
    pub is_negated: bool,
}

/// Whose piece a configuration in an end condition asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Player,
    Opponent,
    Anyone,
}

/// All the end conditions of a Zillions game, with the pieces and places that they mention.
#[derive(Default)]
pub struct EndConditions {
    pub conditions: Vec<EndCondition>,
    /// The owners and pieces that `checkmated` protects.
    pub royal: Vec<(u16, u16)>,
    /// The owners and pieces that `captured` asks about.
    pub watched: Vec<(u16, u16)>,
    /// The zones and squares of every `absolute-config`.
    pub places: Vec<Geometry>,
    /// How many times over they may have to look at the whole board.
    scans: usize,
}

impl EndConditions {
    pub fn add(&mut self, form: &SExpr, board: &ZrfBoard, names: &ZrfNames) -> ZrfResult<()> {
        let verdict = match form.head() {
            "win-condition" => EndResult::Win,
            "loss-condition" => EndResult::Loss,
            "draw-condition" => EndResult::Draw,
            _ => EndResult::Count,
        };
        let (listed, goal) = match (verdict, form.arguments()) {
            (EndResult::Count, [goal]) => ((0..names.players.count() as u16).collect(), goal),
            (_, [players, goal]) => (names.players.all_known(players.as_list())?, goal),
            _ => return Err(form.unexpected("a list of players and one goal")),
        };
        let players = distinct(listed);
        let goal = Reader { goals: self, board, names, players: &players }.goal(goal)?;
        let needs_moves = goal.has(|test| matches!(test, EndTest::Stalemated | EndTest::Checkmated));
        let is_about_repetition = goal.has(|test| matches!(test, EndTest::Repetition));
        board.check_room(self.scans, "tests of the end conditions", form.at)?;
        self.conditions.push(EndCondition { verdict, players, goal, needs_moves, is_about_repetition });
        Ok(())
    }
}

/// Adds the item if it is new.
fn index_in<T: PartialEq>(items: &mut Vec<T>, item: T) -> usize {
    items.iter().position(|known| *known == item).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}

struct Reader<'a> {
    goals: &'a mut EndConditions,
    board: &'a ZrfBoard,
    names: &'a ZrfNames,
    players: &'a [u16],
}

impl Reader<'_> {
    fn goal(&mut self, node: &SExpr) -> ZrfResult<EndTest> {
        Ok(match node.call() {
            ("and", goals) => EndTest::All(self.each(goals)?),
            ("or", goals) => EndTest::Any(self.each(goals)?),
            ("not", goal @ [_]) => EndTest::Not(Box::new(EndTest::All(self.each(goal)?))),
            ("stalemated", []) => EndTest::Stalemated,
            ("repetition", []) => EndTest::Repetition,
            ("checkmated", pieces @ [_, ..]) => {
                for owned in self.owned(pieces)? {
                    index_in(&mut self.goals.royal, owned);
                }
                EndTest::Checkmated
            }
            ("captured", pieces @ [_, ..]) => {
                let owned = self.owned(pieces)?.into_iter();
                let indexes = owned.map(|it| (it.0, index_in(&mut self.goals.watched, it))).collect();
                if self.goals.watched.len() > 32 {
                    let message = "`captured` names more than the limit of 32 pieces of all players";
                    return Err(node.at.fault(message));
                }
                EndTest::Captured(indexes)
            }
            ("pieces-remaining" | "total-piece-count", [count, piece @ ..]) if piece.len() < 2 => {
                let piece = piece.first().map(|name| self.names.pieces.known(name)).transpose()?;
                let of_all_players = node.head() == "total-piece-count";
                EndTest::Pieces { count: count.number()?, piece, of_all_players }
            }
            ("absolute-config", [occupants @ .., places]) if !occupants.is_empty() => {
                self.absolute(occupants, places.as_list())?
            }
            ("relative-config", [first, rest @ ..]) if rest.len() % 2 == 0 => {
                self.goals.scans += 1 + rest.len() / 2;
                let link = |pair: &[SExpr]| Ok((self.board.direction(&pair[0])?, self.occupant(&pair[1])?));
                let first = self.occupant(first)?;
                EndTest::Relative { first, rest: rest.chunks(2).map(link).collect::<ZrfResult<_>>()? }
            }
            _ => return Err(node.unexpected("a goal, such as `stalemated` or `(pieces-remaining 0)`")),
        })
    }

    fn each(&mut self, nodes: &[SExpr]) -> ZrfResult<Vec<EndTest>> {
        with_stack(|| nodes.iter().map(|node| self.goal(node)).collect())
    }

    /// Each of these pieces with each of the condition's players.
    fn owned(&self, names: &[SExpr]) -> ZrfResult<Vec<(u16, u16)>> {
        let mut pieces = self.names.pieces.all_known(names)?;
        pieces.sort_unstable();
        pieces.dedup();
        Ok(self.players.iter().flat_map(|&player| pieces.iter().map(move |&piece| (player, piece))).collect())
    }

    fn absolute(&mut self, occupants: &[SExpr], places: &[SExpr]) -> ZrfResult<EndTest> {
        let occupants = occupants.iter().map(|node| self.occupant(node)).collect::<ZrfResult<Vec<_>>>()?;
        let mut squares = Vec::new();
        let mut zones = Vec::new();
        for place in places {
            match self.board.zone_names.find(place).filter(|_| self.board.squares.find(place).is_none()) {
                Some(zone) => zones.push(zone),
                None => squares.push(self.board.squares.known(place)?),
            }
        }
        self.goals.scans += occupants.len() * (zones.len() + squares.len() / self.board.size());
        self.goals.places.extend(squares.iter().copied().map(Geometry::Is));
        self.goals.places.extend(zones.iter().copied().map(Geometry::InZone));
        Ok(EndTest::Absolute { occupants, squares, zones })
    }

    fn occupant(&self, node: &SExpr) -> ZrfResult<Occupant> {
        Ok(match node.call() {
            ("not", [inner]) => {
                let inner = self.occupant(inner)?;
                Occupant { is_negated: !inner.is_negated, ..inner }
            }
            ("opponent", [inner]) => Occupant { owner: Owner::Opponent, ..self.occupant(inner)? },
            ("any-owner", [inner]) => Occupant { owner: Owner::Anyone, ..self.occupant(inner)? },
            _ => Occupant { piece: self.names.pieces.known(node)?, owner: Owner::Player, is_negated: false },
        })
    }
}
